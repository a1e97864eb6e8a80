# Relative, so that an installation can be moved.
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

# All but main(), so that tests can link the parts that they need.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(focal_command STATIC ${sources} ${PROJECT_SOURCE_DIR}/layer/call/names.c)
target_include_directories(focal_command PUBLIC .)
target_compile_definitions(focal_command PRIVATE
  LIBRARY_FOLDER_FROM_COMMAND="${library_folder}"
  LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
target_link_libraries(focal_command PUBLIC focal_base focal_report focal_host focal_driver focal_order
  focal_objects focal_target focal_source focal_history focal_call focal_instrument focal_trace
  PkgConfig::JANSSON ${CMAKE_DL_LIBS})

add_executable(focal main.c)
target_link_libraries(focal PRIVATE focal_command)
set_target_properties(focal PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(focal focal_layer focal_heap)

if(FOCAL_IS_TOP_LEVEL)
  add_custom_target(update_options
    COMMAND ${CMAKE_COMMAND} -DFOCAL=$<TARGET_FILE:focal> -DSOURCE=${PROJECT_SOURCE_DIR}
      -P ${PROJECT_SOURCE_DIR}/cmake/UpdateOptions.cmake
    DEPENDS focal
    COMMENT "Writing the options into docs/options.md and man/focal-layer.7")
endif()
