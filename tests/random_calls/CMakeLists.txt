# NAME makes random calls of a library, as a test in each mode. NAME_address and NAME_thread are for
# scripts/random-calls: the same, with the library's files and the runtime's compiled in under a sanitizer.
function(random_calls_programs name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;FOLDERS;PARTS;NEEDS")
  get_target_property(parts warpsim_runtime SOURCES)
  foreach(folder ${arg_FOLDERS})
    get_target_property(sources ${folder} SOURCES)
    list(APPEND parts ${sources})
  endforeach()
  list(FILTER parts EXCLUDE REGEX "/src/gpu/exec/")  # The simulator is linked in whole.

  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  warpsim_warnings(${name})
  foreach(mode functional performance)
    add_test(NAME ${name}_${mode} COMMAND ${name} 1 20)
    set_tests_properties(${name}_${mode} PROPERTIES ENVIRONMENT
      "WARPSIM_MODE=${mode};WARPSIM_THREADS=1;WARPSIM_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/cache")
  endforeach()

  foreach(checks address,undefined thread)
    string(REGEX MATCH "^[a-z]+" sanitizer ${checks})
    set(target ${name}_${sanitizer})
    add_executable(${target} EXCLUDE_FROM_ALL ${arg_SOURCES} ${parts} ${arg_PARTS})
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD_BATCH_SIZE 20)
    target_compile_options(${target} PRIVATE -g1 -fsanitize=${checks} -fno-sanitize-recover=all)
    target_link_options(${target} PRIVATE -fsanitize=${checks})
    target_link_libraries(${target} PRIVATE warpsim_immortal warpsim_device warpsim_compiler warpsim_capture
                                            warpsim_trace warpsim_plugins ${arg_NEEDS})
  endforeach()

  foreach(target ${name} ${name}_address ${name}_thread)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_compile_options(${target} PRIVATE -O0)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    foreach(folder ${arg_FOLDERS})
      target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:${folder},INCLUDE_DIRECTORIES>)
      target_compile_definitions(${target} PRIVATE $<TARGET_PROPERTY:${folder},COMPILE_DEFINITIONS>)
    endforeach()
  endforeach()
endfunction()

random_calls_programs(random_calls SOURCES calls.cpp main.cpp LIBRARIES OpenCL FOLDERS warpsim_opencl)
random_calls_programs(random_cuda_calls SOURCES cuda.cpp LIBRARIES cuda cudart13 FOLDERS warpsim_cuda warpsim_cudart
                      PARTS ${PROJECT_SOURCE_DIR}/libcuda/releases/13.cpp NEEDS lz4 zstd)
