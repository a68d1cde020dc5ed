# Only the interface, for the runtime.
warpsim_folder(clock USES warpsim_support)
set_target_properties(warpsim_clock PROPERTIES SOURCES control.hpp)

# What `warpsim run` preloads, with --virtual-clock and without.
add_library(warpsim-clock MODULE dial.cpp interpose.cpp)
add_library(warpsim-clock-watch MODULE dial.cpp watch.cpp)
foreach(library warpsim-clock warpsim-clock-watch)
  target_link_libraries(${library} PRIVATE warpsim_clock ${CMAKE_DL_LIBS})
  warpsim_warnings(${library})
endforeach()
