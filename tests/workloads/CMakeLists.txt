warpsim_python_tests(workloads)
set_property(TEST workloads APPEND PROPERTY ENVIRONMENT_MODIFICATION
                                            PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}/workloads)
