# scripts/fuzz builds one fuzzer for each parser with clang's libFuzzer. The ordinary build replays
# the seeds, and all that fuzzing has found, as a test.
if(GHOSTNOTE_DAEMON)
  add_library(gn_fuzz_targets STATIC targets.cpp)
  target_link_libraries(gn_fuzz_targets PUBLIC gn_osc gn_offline gn_net)
  add_subdirectory(replay)
  if(GHOSTNOTE_SANITIZE MATCHES fuzzer)
    foreach(parser midi model osc yaml)
      add_executable(fuzz_${parser} fuzz_main.cpp)
      target_compile_definitions(fuzz_${parser} PRIVATE GHOSTNOTE_FUZZ_TARGET=fuzz_${parser})
      target_link_libraries(fuzz_${parser} PRIVATE gn_fuzz_targets -fsanitize=fuzzer)
    endforeach()
  endif()
endif()
