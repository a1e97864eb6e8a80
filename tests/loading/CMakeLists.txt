pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_executable(loading_tables tables.c)
target_include_directories(loading_tables PRIVATE .. ${PROJECT_SOURCE_DIR}/layer ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(loading_tables PRIVATE LAYER="$<TARGET_FILE:focal_layer>")
target_link_libraries(loading_tables PRIVATE focal_settings PkgConfig::CMOCKA ${CMAKE_DL_LIBS})
add_test(NAME loading_tables COMMAND loading_tables)

add_test(NAME loading_symbols COMMAND ${CMAKE_COMMAND} -DLAYER=$<TARGET_FILE:focal_layer> -DNM=${CMAKE_NM}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/symbols.cmake)

add_library(loading_neighbour MODULE neighbour.c)
target_include_directories(loading_neighbour PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_options(loading_neighbour PRIVATE -g -O0)
target_link_libraries(loading_neighbour PRIVATE focal_settings)

focal_add_scenarios(loading_stacks stacks.c)
target_compile_definitions(loading_stacks PRIVATE NEIGHBOUR="$<TARGET_FILE:loading_neighbour>")
add_dependencies(loading_stacks loading_neighbour)
