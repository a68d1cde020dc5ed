# An ordinary OpenCL program: it links the system's loader, and knows nothing of the simulator.
find_package(OpenCL REQUIRED)

add_executable(transpose transpose.c)
set_target_properties(transpose PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
target_link_libraries(transpose PRIVATE OpenCL::OpenCL)
warpsim_warnings(transpose)
