warpsim_python_tests(workloads)
set_property(TEST workloads APPEND PROPERTY ENVIRONMENT_MODIFICATION
                                            PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/workloads)

# A compute-bound, a divergent, a latency-bound and an atomic workload. `workloads/accuracy check` runs them all.
if(EXISTS ${PROJECT_SOURCE_DIR}/workloads/accuracy.json)
  add_test(NAME accuracy COMMAND ${WARPSIM_PYTHON} -B ${PROJECT_SOURCE_DIR}/workloads/accuracy check --studies main
                                 --only options,mandelbrot,chase,histogram --build ${PROJECT_BINARY_DIR} -- --threads 1)
endif()
