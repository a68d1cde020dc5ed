warpsim_folder(stats USES warpsim_support)
