warpsim_folder(image USES warpsim_support)
