warpsim_folder(cudart)
# Of the driver's headers it uses only those in abi/.
target_include_directories(warpsim_cudart PRIVATE $<TARGET_PROPERTY:warpsim_cuda,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(warpsim_cudart PROPERTIES UNITY_BUILD_BATCH_SIZE 40 CXX_VISIBILITY_PRESET default)
target_compile_options(warpsim_cudart PRIVATE -O0)
