warpsim_python_tests(tensor)
set_property(TEST tensor APPEND PROPERTY ENVIRONMENT_MODIFICATION
             PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/benchmarks/microbenchmarks/tensor)
