# libcuda.so.1 on libwarpsim.so, and on that a libcudart for each release of CUDA.
add_subdirectory(driver)
add_subdirectory(cudart)

# `exports` are the patterns of the visible symbols, and `version` is the one that programs ask for.
function(warpsim_cuda_library target name number version exports)
  set(script ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
  file(CONFIGURE OUTPUT ${script} CONTENT "${version} { global: ${exports}; local: *; };\n")
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${number} LINK_DEPENDS ${script}
                                             UNITY_BUILD OFF BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN
                                             CXX_VISIBILITY_PRESET default)
  target_link_libraries(${target} PRIVATE warpsim_immortal)
  target_link_options(${target} PRIVATE LINKER:--version-script=${script} LINKER:--no-undefined LINKER:-Bsymbolic)
  warpsim_warnings(${target})
endfunction()

warpsim_cuda_library(cuda cuda 1 "" "cu*; nvrtc*; extern \"C++\" { warpsim::cuda::*; }" $<TARGET_OBJECTS:warpsim_cuda>)
target_link_libraries(cuda PRIVATE libwarpsim lz4 zstd ${CMAKE_DL_LIBS})

foreach(release 12 13)
  warpsim_cuda_library(cudart${release} cudart ${release} libcudart.so.${release} "cuda*; __cuda*"
                       $<TARGET_OBJECTS:warpsim_cudart> releases/${release}.cpp)
  target_include_directories(cudart${release} PRIVATE $<TARGET_PROPERTY:warpsim_cudart,INCLUDE_DIRECTORIES>)
  target_compile_options(cudart${release} PRIVATE -O0)
  target_link_libraries(cudart${release} PRIVATE cuda)
endforeach()

# For programs that open it by this name.
file(MAKE_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
file(CREATE_LINK libcuda.so.1 ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libcuda.so SYMBOLIC)
