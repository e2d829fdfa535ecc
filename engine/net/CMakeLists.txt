find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
# Only Highway's headers are used, and they are the same for every processor.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

ghostnote_library(gn_net PUBLIC gn_base PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_include_directories(gn_net SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
# Loading runs over every weight, and plain -O2 leaves such loops scalar. Without contraction, a
# step rounds exactly as a pass does.
target_compile_options(gn_net PRIVATE -ftree-vectorize -ffp-contract=off -fno-math-errno)
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Scheduling before register allocation spills a tile's sums to the stack.
  set_source_files_properties(kernels.cpp PROPERTIES COMPILE_OPTIONS -fno-schedule-insns)
endif()
if(GHOSTNOTE_SANITIZE)
  # Checks on every unrolled copy would take most of a minute to compile.
  set_property(SOURCE kernels.cpp APPEND PROPERTY COMPILE_OPTIONS -DGN_UNROLL=)
endif()
