set(layers warpsim_device warpsim_compiler warpsim_capture warpsim_trace warpsim_clock)
warpsim_folder(opencl PRIVATE ${layers})
target_compile_definitions(warpsim_opencl PRIVATE CL_TARGET_OPENCL_VERSION=300)
# exports.map chooses what is visible.
set_target_properties(warpsim_opencl PROPERTIES UNITY_BUILD_BATCH_SIZE 20 CXX_VISIBILITY_PRESET default)
target_compile_options(warpsim_opencl PRIVATE -fno-semantic-interposition)

add_library(OpenCL SHARED $<TARGET_OBJECTS:warpsim_opencl>)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(OpenCL PROPERTIES SOVERSION 1 LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})
target_link_libraries(OpenCL PRIVATE ${layers})
target_compile_definitions(OpenCL INTERFACE CL_TARGET_OPENCL_VERSION=300)
target_link_options(OpenCL PRIVATE
  LINKER:--version-script=${exports}
  # As an ICD, the dispatch table must hold our functions, not the system loader's of the same names.
  LINKER:-Bsymbolic
  # The library is never unloaded and its static objects are never destroyed: see core/runtime.cpp.
  LINKER:-z,nodelete LINKER:--wrap=__cxa_atexit)

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/share/warpsim/vendors/warpsim.icd CONTENT "$<TARGET_FILE:OpenCL>\n")
