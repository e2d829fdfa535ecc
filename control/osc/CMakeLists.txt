pkg_check_modules(liblo REQUIRED IMPORTED_TARGET liblo)
ghostnote_library(gn_osc PUBLIC gn_desk PRIVATE PkgConfig::liblo)
