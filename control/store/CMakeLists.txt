ghostnote_library(gn_store PUBLIC gn_config gn_midi)
