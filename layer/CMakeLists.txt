# One object library for each folder, so that unit tests and the command can link a part alone.
function(focal_add_part name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.c)
  add_library(focal_${name} OBJECT ${sources})
  set_target_properties(focal_${name} PROPERTIES C_VISIBILITY_PRESET hidden)
  target_include_directories(focal_${name} PUBLIC . ${OpenCL_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
  target_link_libraries(focal_${name} PUBLIC focal_settings Threads::Threads ${ARGN})
endfunction()

focal_add_part(base)
