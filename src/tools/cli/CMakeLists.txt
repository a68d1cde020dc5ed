find_package(Boost 1.74 REQUIRED COMPONENTS program_options)

warpsim_folder(cli USES warpsim_config
               PRIVATE Boost::program_options warpsim_calibrate warpsim_compiler warpsim_device warpsim_timing
                       warpsim_plugins warpsim_report)
target_compile_options(warpsim_cli PRIVATE -O0)  # It only starts other programs.
set_target_properties(warpsim_cli PROPERTIES UNITY_BUILD_BATCH_SIZE 16)

# main() is in the folder's library, from which the linker takes it.
add_executable(warpsim commands.hpp)
set_target_properties(warpsim PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(warpsim PRIVATE warpsim_cli)
add_dependencies(warpsim warpsim-files warpsim-clock-watch)
