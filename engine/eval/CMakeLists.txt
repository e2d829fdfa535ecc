if(GHOSTNOTE_TRAINER)
  ghostnote_library(gn_eval PUBLIC gn_data gn_offline)
endif()
