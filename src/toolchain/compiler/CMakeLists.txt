set(WARPSIM_LLVM_DIR /usr/lib/llvm-19 CACHE PATH "Where Clang and LLVM 19 are installed")
find_library(WARPSIM_LIBLLVM LLVM-19 PATHS ${WARPSIM_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(WARPSIM_LIBCLANG clang-cpp PATHS ${WARPSIM_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_file(WARPSIM_LIBCLC nvptx64--nvidiacl.bc PATHS /usr/lib/clc ${WARPSIM_LLVM_DIR}/share/clc REQUIRED)
set(toolchain_dir ${PROJECT_BINARY_DIR}/libexec/warpsim)

find_package(nlohmann_json REQUIRED)

# What the client and the helper share.
add_library(warpsim_compiler_common OBJECT archive.cpp binary.cpp options.cpp)
target_include_directories(warpsim_compiler_common PUBLIC ${PROJECT_BINARY_DIR}/include/compiler)
target_compile_definitions(warpsim_compiler_common PUBLIC WARPSIM_LIBCLC="${WARPSIM_LIBCLC}"
                                                          WARPSIM_LIBLLVM="${WARPSIM_LIBLLVM}")
target_link_libraries(warpsim_compiler_common PUBLIC warpsim_support warpsim_config
                                              PRIVATE nlohmann_json::nlohmann_json)
warpsim_warnings(warpsim_compiler_common)

# The client, which the library links. It holds nothing of LLVM.
warpsim_folder(compiler USES warpsim_support PRIVATE warpsim_compiler_common ${CMAKE_DL_LIBS})
set_target_properties(warpsim_compiler PROPERTIES SOURCES "cache.cpp;compiler.cpp;host_code.cpp;toolchain.cpp")

add_subdirectory(builtins)
add_subdirectory(helper)
add_dependencies(warpsim_compiler warpsim_builtins warpsim-compiler)
