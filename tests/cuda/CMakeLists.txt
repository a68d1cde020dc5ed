warpsim_tests(cuda USES cuda OpenCL lz4 zstd ${CMAKE_DL_LIBS})
target_include_directories(cuda_tests PRIVATE $<TARGET_PROPERTY:warpsim_cuda,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(cuda_tests cudart12)

warpsim_python_tests(cuda_runtime)
