# The builtin libraries: each .cl file becomes bitcode, and those of a folder one file beside the helper.
find_program(WARPSIM_CLANG clang PATHS ${WARPSIM_LLVM_DIR}/bin NO_DEFAULT_PATH REQUIRED)
find_program(WARPSIM_LLVM_LINK llvm-link PATHS ${WARPSIM_LLVM_DIR}/bin NO_DEFAULT_PATH REQUIRED)
set(flags -cc1 -triple nvptx64-unknown-nvidiacl -target-cpu sm_90 -target-feature +ptx78 -cl-std=CL3.0 -O2
          -relaxed-aliasing -fwrapv -fno-strict-float-cast-overflow
          -no-enable-noundef-analysis -ffp-contract=off -Wall -Werror
          -finclude-default-header -D__IMAGE_SUPPORT__
          -internal-isystem ${WARPSIM_LLVM_DIR}/lib/clang/19/include
          -cl-ext=+cl_khr_3d_image_writes,+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics
          -cl-ext=+__opencl_c_images,+__opencl_c_3d_image_writes)

file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h)

# The arguments after the folder are more flags.
function(builtin_library library folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cl)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_custom_command(OUTPUT ${name}.bc DEPENDS ${source} ${headers}
                       COMMAND ${WARPSIM_CLANG} ${flags} ${ARGN} -emit-llvm-bc ${source} -o ${name}.bc)
    list(APPEND parts ${name}.bc)
  endforeach()
  add_custom_command(OUTPUT ${toolchain_dir}/${library} DEPENDS ${parts}
                     COMMAND ${CMAKE_COMMAND} -E make_directory ${toolchain_dir}
                     COMMAND ${WARPSIM_LLVM_LINK} ${parts} -o ${toolchain_dir}/${library})
endfunction()
builtin_library(builtins.bc ${CMAKE_CURRENT_SOURCE_DIR})
builtin_library(extensions.bc ${CMAKE_CURRENT_SOURCE_DIR}/extensions -cl-ext=+cl_khr_fp16,+__opencl_c_subgroups
                -D__opencl_c_work_group_collective_functions)
add_custom_target(warpsim_builtins ALL DEPENDS ${toolchain_dir}/builtins.bc ${toolchain_dir}/extensions.bc)
