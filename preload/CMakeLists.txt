add_library(focal_heap MODULE interpose.c process.c quarantine.c table.c)
set_target_properties(focal_heap PROPERTIES C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(focal_heap PRIVATE ${PROJECT_SOURCE_DIR}/layer)
target_link_libraries(focal_heap PRIVATE focal_settings Threads::Threads ${CMAKE_DL_LIBS})
# It relies on tail calls and runs before a sanitizer has started.
# The compiler must not turn one allocation function into another.
target_compile_options(focal_heap PRIVATE -O2 -fno-sanitize=all -fno-builtin)
target_link_options(focal_heap PRIVATE -fno-sanitize=all LINKER:-z,now)
