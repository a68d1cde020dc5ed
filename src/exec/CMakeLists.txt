warpsim_folder(exec USES warpsim_support warpsim_image PRIVATE warpsim_format)

# The handlers are plain loops over lanes, which these options let the compiler vectorise. Contraction would
# make results depend on the host's instruction set.
target_compile_options(warpsim_exec PRIVATE -O3 -fno-math-errno -fno-trapping-math -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Or a loop that clears or copies a row becomes a string instruction, which is slow to start.
  target_compile_options(warpsim_exec PRIVATE -fno-tree-loop-distribute-patterns)
endif()

# By far the longest to compile, so it runs beside the rest.
set_source_files_properties(handlers.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
