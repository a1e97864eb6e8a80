# One object library for each folder, so that unit tests and the command can link a part alone.
function(focal_add_part name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(focal_${name} OBJECT ${sources})
  set_target_properties(focal_${name} PROPERTIES C_VISIBILITY_PRESET hidden)
  target_include_directories(focal_${name} PUBLIC . ${OpenCL_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
  # Call sites are found from the frame of the entry point.
  target_compile_options(focal_${name} PRIVATE -fno-omit-frame-pointer)
  # Every call reads thread-local variables, of which there are so few that glibc's reserve for dlopen() holds them.
  target_compile_options(focal_${name} PRIVATE -ftls-model=initial-exec -fno-plt)
  target_link_libraries(focal_${name} PUBLIC focal_settings Threads::Threads ${ARGN})
endfunction()

focal_add_part(base)
focal_add_part(report)
focal_add_part(host PkgConfig::LIBDW ${CMAKE_DL_LIBS})
focal_add_part(driver)
focal_add_part(order)
focal_add_part(objects m)
focal_add_part(target)
focal_add_part(source)
focal_add_part(history)
focal_add_part(call)
focal_add_part(validate)
focal_add_part(instrument)
focal_add_part(trace m)
focal_add_part(dispatch)
target_include_directories(focal_dispatch PRIVATE ../include)

# Never unloaded: drivers keep its callbacks, and leaks are reported at the very end of the process.
add_library(focal_layer MODULE)
target_link_libraries(focal_layer PRIVATE
  focal_base focal_report focal_host focal_driver focal_order focal_objects focal_target focal_source focal_history focal_call
  focal_validate focal_instrument focal_trace focal_dispatch)
target_link_options(focal_layer PRIVATE LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(focal_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
