warpsim_folder(timing USES warpsim_exec warpsim_config)
