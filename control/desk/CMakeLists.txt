ghostnote_library(gn_desk PUBLIC gn_store)
