warpsim_tests(ptx USES warpsim_ptx)
