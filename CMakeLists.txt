cmake_minimum_required(VERSION 3.25)
project(warpsim VERSION 0.1.0 LANGUAGES C CXX)

option(WARPSIM_TESTS "Build the tests" ON)
option(WARPSIM_WERROR "Treat warnings as errors" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# Parsing library headers dominates both compiling and linting, so a folder's files are compiled in batches.
# File-local names must therefore differ within a folder.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each folder's files in batches")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 8)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
include(cmake/folders.cmake)

add_subdirectory(src/support)
add_subdirectory(ptx)
add_subdirectory(src/config)
add_subdirectory(src/stats)
add_subdirectory(src/cli)
add_subdirectory(examples)
add_subdirectory(src/image)
add_subdirectory(src/compiler)
add_subdirectory(src/format)

add_subdirectory(src/device)

if(WARPSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
