if(GHOSTNOTE_TRAINER)
  # TorchConfig.cmake asks for Protobuf and CUDA's headers; the CPU library needs neither.
  find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
  find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
  find_library(TORCH_C10_LIBRARY c10 REQUIRED)
  ghostnote_library(gn_train PUBLIC gn_data ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
  target_include_directories(gn_train SYSTEM PUBLIC ${TORCH_INCLUDE_DIR})
  # The time goes inside LibTorch, whose headers are slow to optimise and to parse twice.
  target_compile_options(gn_train PRIVATE -O1)
  # Clang 14, and so clang-tidy, can read them as C++20 only if this one comes first.
  target_compile_options(gn_train PRIVATE "SHELL:-include ATen/core/ivalue.h")
  set_target_properties(gn_train PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endif()
