# Run as a script with FOCAL and SOURCE set: writes the table of options between the markers in the manuals.
function(replace_options file format)
  execute_process(COMMAND ${FOCAL} help options ${format} OUTPUT_VARIABLE table RESULT_VARIABLE status)
  file(READ ${SOURCE}/${file} text)
  string(REGEX MATCH "^.*options: generated[^\n]*\n" head "${text}")
  string(REGEX MATCH "[^\n]*options: end.*$" tail "${text}")
  if(status OR NOT head OR NOT tail)
    message(FATAL_ERROR "${file} lacks its markers, or ${FOCAL} failed")
  endif()
  file(WRITE ${SOURCE}/${file} "${head}${table}${tail}")
endfunction()

replace_options(docs/options.md --markdown)
replace_options(man/focal-layer.7 --man)
