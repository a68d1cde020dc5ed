# `cmake --build build --target docs` regenerates the reference tables, and the test fails when they are stale.
add_executable(reference_tables reference_tables.cpp)
set_target_properties(reference_tables PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_compile_options(reference_tables PRIVATE -O0)
target_link_libraries(reference_tables PRIVATE warpsim_config warpsim_stats)
warpsim_warnings(reference_tables)

add_custom_target(docs COMMAND reference_tables update ${PROJECT_SOURCE_DIR}/docs)
add_test(NAME docs COMMAND reference_tables check ${PROJECT_SOURCE_DIR}/docs)
