ghostnote_library(gn_models PUBLIC gn_music gn_net)
