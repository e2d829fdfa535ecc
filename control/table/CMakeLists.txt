ghostnote_library(gn_table PUBLIC gn_system)
