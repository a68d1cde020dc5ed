warpsim_folder(totals USES warpsim_stats)
