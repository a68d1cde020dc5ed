find_package(BISON 3.8 REQUIRED)
find_package(FLEX REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
bison_target(parser parser.y ${generated}/parser.cpp DEFINES_FILE ${generated}/parser.hpp
             COMPILE_FLAGS "-Wall -Wno-precedence -Werror")
flex_target(scanner scanner.l ${generated}/scanner.cpp)
add_flex_bison_dependency(scanner parser)

warpsim_folder(ptx PRIVATE fmt::fmt)
target_sources(warpsim_ptx PRIVATE ${BISON_parser_OUTPUTS} ${FLEX_scanner_OUTPUTS})
target_include_directories(warpsim_ptx PRIVATE ${generated})
set_source_files_properties(${BISON_parser_OUTPUT_SOURCE} ${FLEX_scanner_OUTPUTS} PROPERTIES
                            SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_OPTIONS "-O1;-Wno-unused-function;-Wno-unused-parameter;-Wno-sign-compare")
