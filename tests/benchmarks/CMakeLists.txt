if(NOT GHOSTNOTE_BENCHMARKS)
  return()
endif()
add_compile_definitions(GHOSTNOTE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)

# One run of a network, for counting instructions under an emulator.
add_executable(net_once net_once.cpp)
target_link_libraries(net_once PRIVATE gn_net -no-pie)
if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(benchmark REQUIRED)
add_executable(net_benchmark net_benchmark.cpp)
target_link_libraries(net_benchmark PRIVATE gn_net benchmark::benchmark)

# scripts/bench-peers sets this to a conda prefix, whose newer libstdc++ ONNX Runtime needs.
if(GHOSTNOTE_ONNXRUNTIME)
  add_executable(net_peers net_peers.cpp net_onnx.cpp)
  target_include_directories(
    net_peers SYSTEM PRIVATE ${GHOSTNOTE_ONNXRUNTIME}/include/onnxruntime/core/session)
  target_link_libraries(net_peers PRIVATE gn_train -L${GHOSTNOTE_ONNXRUNTIME}/lib -lonnxruntime
                                          -Wl,-rpath,${GHOSTNOTE_ONNXRUNTIME}/lib)
endif()
