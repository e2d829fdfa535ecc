ghostnote_library(gn_offline PUBLIC gn_play gn_midi)
