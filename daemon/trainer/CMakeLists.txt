if(GHOSTNOTE_TRAINER)
  find_package(CLI11 REQUIRED)
  add_executable(ghostnote-train main.cpp)
  target_compile_options(ghostnote-train PRIVATE -O0)  # CLI11 is slow to optimise.
  target_link_libraries(ghostnote-train PRIVATE gn_train gn_eval gn_recipe gn_system CLI11::CLI11)
endif()
