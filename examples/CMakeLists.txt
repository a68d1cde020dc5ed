# Ordinary OpenCL programs: they link the system's loader, and know nothing of the simulator.
find_package(OpenCL REQUIRED)

foreach(name transpose tune walk)
  add_executable(${name} ${name}.c)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  target_link_libraries(${name} PRIVATE OpenCL::OpenCL)
  warpsim_warnings(${name})
endforeach()
