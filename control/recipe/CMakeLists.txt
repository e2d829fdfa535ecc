if(GHOSTNOTE_TRAINER)
  ghostnote_library(gn_recipe PUBLIC gn_data PRIVATE gn_config)
endif()
