warpsim_tests(format USES warpsim_format)
