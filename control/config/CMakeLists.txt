find_package(yaml-cpp REQUIRED)
ghostnote_library(gn_config PUBLIC gn_table PRIVATE yaml-cpp)
