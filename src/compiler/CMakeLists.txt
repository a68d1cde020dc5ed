warpsim_folder(compiler USES warpsim_support)
