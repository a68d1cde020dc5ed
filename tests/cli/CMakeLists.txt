warpsim_tests(cli USES warpsim_support)
add_dependencies(cli_tests warpsim)
