warpsim_folder(cuda PRIVATE libwarpsim)
# The version script chooses what is visible.
set_target_properties(warpsim_cuda PROPERTIES UNITY_BUILD_BATCH_SIZE 40 CXX_VISIBILITY_PRESET default)
target_compile_options(warpsim_cuda PRIVATE -fno-semantic-interposition -Og)  # Its time goes to the runtime.

# libwarpsim.so keeps exec hidden, and this file of it needs no other.
target_sources(warpsim_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src/gpu/exec/tensor_map.cpp)
target_include_directories(warpsim_cuda PRIVATE $<TARGET_PROPERTY:warpsim_exec,INTERFACE_INCLUDE_DIRECTORIES>)
