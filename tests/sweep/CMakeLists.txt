# These drive the command as a user would. scripts/test-sweep runs slurm_test.py, and the tests of the pages in Firefox.
find_program(WARPSIM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name sweep resume mock_slurm outputs report studies tuning run_page sweep_page)
  add_test(NAME ${name} COMMAND ${WARPSIM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT WARPSIM_BUILD=${PROJECT_BINARY_DIR})
endforeach()
