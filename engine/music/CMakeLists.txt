ghostnote_library(gn_music PUBLIC gn_base)
