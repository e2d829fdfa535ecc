if(GHOSTNOTE_TRAINER)
  find_package(yaml-cpp REQUIRED)
  ghostnote_library(gn_recipe PUBLIC gn_data PRIVATE yaml-cpp)
endif()
