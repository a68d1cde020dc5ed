warpsim_tests(calibrate USES warpsim_calibrate)
add_dependencies(calibrate_tests warpsim warpsim-microbench OpenCL warpsim-compiler)
