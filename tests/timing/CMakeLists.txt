warpsim_tests(timing USES warpsim_timing warpsim_device)
