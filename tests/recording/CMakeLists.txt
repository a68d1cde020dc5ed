find_package(OpenCL REQUIRED)
warpsim_python_tests(recording)

foreach(name launches clocks timed)
  add_executable(recording_${name} ${name}.c)
  set_target_properties(recording_${name} PROPERTIES OUTPUT_NAME ${name} UNITY_BUILD OFF
                                                     RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(recording_${name} PRIVATE CL_TARGET_OPENCL_VERSION=300)
  target_link_libraries(recording_${name} PRIVATE OpenCL::OpenCL)
  warpsim_warnings(recording_${name})
endforeach()
