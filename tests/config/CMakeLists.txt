warpsim_tests(config USES warpsim_config)
