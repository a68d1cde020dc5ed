# The system's OpenCL, not ours, leads to PoCL.
warpsim_tests(random USES warpsim_device warpsim_compiler warpsim_exec -lOpenCL)
