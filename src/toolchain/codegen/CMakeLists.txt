# The helper that compiles lowered kernels for the host, and beside it the bitcode of the lanewise operations.
set(toolchain_dir ${PROJECT_BINARY_DIR}/libexec/warpsim)
find_program(WARPSIM_OPT opt PATHS ${WARPSIM_LLVM_DIR}/bin NO_DEFAULT_PATH REQUIRED)

# The arithmetic options are the handlers'. Inlining comes first, or pairs of words would stay 64-bit integers.
add_custom_command(
  OUTPUT ${toolchain_dir}/lanes.bc DEPENDS lanes/lanes.cpp DEPFILE lanes.d COMMAND_EXPAND_LISTS VERBATIM
  COMMAND ${WARPSIM_CLANG} -std=c++20 -w -O2 -Xclang -disable-llvm-passes -fno-math-errno -fno-trapping-math
          -ffp-contract=off "-I$<JOIN:$<TARGET_PROPERTY:warpsim_exec,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
          -MD -MF lanes.d -MT ${toolchain_dir}/lanes.bc -c -emit-llvm ${CMAKE_CURRENT_SOURCE_DIR}/lanes/lanes.cpp
          -o lanes.bc
  COMMAND ${WARPSIM_OPT} "-passes=cgscc(inline,function(sroa)),default<O2>" -inline-threshold=100000
          -vectorize-loops=false -vectorize-slp=false lanes.bc -o ${toolchain_dir}/lanes.bc)
add_custom_target(warpsim_lanes ALL DEPENDS ${toolchain_dir}/lanes.bc)
add_dependencies(warpsim_lanes warpsim_builtins)

warpsim_include_link(codegen include_dir)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpsim-codegen ${sources})
set_target_properties(warpsim-codegen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${toolchain_dir}
                                                 UNITY_BUILD_BATCH_SIZE 16)
target_include_directories(warpsim-codegen PRIVATE ${include_dir} ${PROJECT_BINARY_DIR}/include/native
                           $<TARGET_PROPERTY:warpsim_exec,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(warpsim-codegen SYSTEM PRIVATE ${WARPSIM_LLVM_DIR}/include)
target_compile_options(warpsim-codegen PRIVATE -Og)  # Most of the time goes to LLVM's library.
target_link_libraries(warpsim-codegen PRIVATE warpsim_compiler_common ${WARPSIM_LIBLLVM})
warpsim_warnings(warpsim-codegen)
add_dependencies(warpsim_native warpsim_lanes warpsim-codegen)
