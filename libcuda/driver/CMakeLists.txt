warpsim_folder(cuda PRIVATE libwarpsim)
# The version script chooses what is visible.
set_target_properties(warpsim_cuda PROPERTIES UNITY_BUILD_BATCH_SIZE 40 CXX_VISIBILITY_PRESET default)
target_compile_options(warpsim_cuda PRIVATE -fno-semantic-interposition -Og)  # Its time goes to the runtime.
