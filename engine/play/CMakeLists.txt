ghostnote_library(gn_play PUBLIC gn_clock)
