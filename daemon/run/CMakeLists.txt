pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)
ghostnote_library(gn_run PUBLIC gn_desk PRIVATE gn_alsa gn_jack gn_osc gn_web PkgConfig::systemd)
