warpsim_folder(sweep USES warpsim_totals warpsim_file_log PRIVATE warpsim_plugins)
target_compile_options(warpsim_sweep PRIVATE -O0)  # It waits for other programs.
set_target_properties(warpsim_sweep PROPERTIES UNITY_BUILD_BATCH_SIZE 24)
