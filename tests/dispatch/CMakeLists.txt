add_executable(dispatch_tables tables.c)
target_include_directories(dispatch_tables PRIVATE .. ${PROJECT_SOURCE_DIR}/layer ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(dispatch_tables PRIVATE LAYER="$<TARGET_FILE:focal_layer>")
target_link_libraries(dispatch_tables PRIVATE focal_settings PkgConfig::CMOCKA ${CMAKE_DL_LIBS})
add_test(NAME dispatch_tables COMMAND dispatch_tables)

add_test(NAME dispatch_symbols COMMAND ${CMAKE_COMMAND} -DLAYER=$<TARGET_FILE:focal_layer> -DNM=${CMAKE_NM}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/symbols.cmake)

add_library(dispatch_neighbour MODULE neighbour.c)
target_include_directories(dispatch_neighbour PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_options(dispatch_neighbour PRIVATE -g -O0)
target_link_libraries(dispatch_neighbour PRIVATE focal_settings)

focal_add_scenarios(dispatch_stacks stacks.c)
target_compile_definitions(dispatch_stacks PRIVATE NEIGHBOUR="$<TARGET_FILE:dispatch_neighbour>")
add_dependencies(dispatch_stacks dispatch_neighbour)
