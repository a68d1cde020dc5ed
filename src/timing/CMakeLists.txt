warpsim_folder(timing USES warpsim_exec warpsim_config warpsim_stats)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # Counting bits and comparing tags are the model's commonest work. Every x86-64 since 2009 has these.
  target_compile_options(warpsim_timing PRIVATE -march=x86-64-v2)
endif()
