warpsim_tests(stats USES warpsim_stats)
