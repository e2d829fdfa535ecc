pkg_check_modules(rtmidi REQUIRED IMPORTED_TARGET GLOBAL rtmidi)
ghostnote_library(gn_alsa PUBLIC gn_desk PRIVATE PkgConfig::rtmidi)
