pkg_check_modules(jack REQUIRED IMPORTED_TARGET GLOBAL jack)
ghostnote_library(gn_jack PUBLIC gn_desk PkgConfig::jack)
