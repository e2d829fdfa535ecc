ghostnote_library(gn_midi PUBLIC gn_music)
