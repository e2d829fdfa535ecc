ghostnote_library(gn_clock PUBLIC gn_music)
