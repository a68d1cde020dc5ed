set(fuzzed warpsim_capture warpsim_compiler_common warpsim_device)
warpsim_tests(fuzz USES ${fuzzed})
set_target_properties(fuzz_tests PROPERTIES SOURCES "targets.cpp;targets_test.cpp")

# scripts/fuzz sets this, in a build by Clang with sanitizers.
if(WARPSIM_FUZZ)
  add_executable(fuzzer fuzzer.cpp targets.cpp)
  target_compile_definitions(fuzzer PRIVATE WARPSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(fuzzer PRIVATE ${fuzzed} vector_harness)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
  # Optimised, its handlers would take many minutes to compile. Their coverage would only slow the search.
  target_compile_options(warpsim_exec PRIVATE -O0 -fno-sanitize=fuzzer-no-link)
endif()
