warpsim_tests(support USES warpsim_support)
