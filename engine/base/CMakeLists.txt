ghostnote_library(gn_base)
