warpsim_folder(config USES warpsim_support)
