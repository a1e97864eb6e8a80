# Writes a C file that holds the twins' .cl files, and names it in embedded_runtime.
file(GLOB_RECURSE runtime_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runtime_files})

set(cases "")
foreach(path IN LISTS runtime_files)
  get_filename_component(name ${path} NAME)
  file(READ ${path} digits HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes ${digits})
  string(APPEND cases "    if (strcmp(name, \"${name}\") == 0)\n        return \"${bytes}\";\n")
endforeach()

set(embedded_runtime ${CMAKE_CURRENT_BINARY_DIR}/embedded_runtime.c)
file(CONFIGURE OUTPUT ${embedded_runtime} @ONLY CONTENT [[
#include <string.h>

const char *runtime_file(const char *name)
{
@cases@    return "";
}
]])
