warpsim_folder(totals USES warpsim_stats)
target_compile_options(warpsim_totals PRIVATE -O1)
