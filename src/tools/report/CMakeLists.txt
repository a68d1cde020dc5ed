warpsim_folder(report USES warpsim_sweep)
target_compile_options(warpsim_report PRIVATE -O0)  # The time goes to reading and adding up, in other folders.
set_target_properties(warpsim_report PROPERTIES UNITY_BUILD_BATCH_SIZE 16)

# The page's parts are embedded, so that a report needs no files beside it.
function(embed name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(text "")
  foreach(part ${ARGN})
    file(READ ${part} part_text)
    string(APPEND text "${part_text}\n")
  endforeach()
  file(CONFIGURE OUTPUT generated/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
endfunction()
embed(page_style page/style.css)
set(scripts widgets place figure plots charts memory listing source kernel run measure sweep_charts what_if sweep main)
list(TRANSFORM scripts REPLACE ".+" "page/\\0.js")
embed(page_script ${scripts})
target_include_directories(warpsim_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
