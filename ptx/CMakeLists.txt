warpsim_folder(ptx)
