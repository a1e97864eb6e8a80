find_package(Python3 REQUIRED COMPONENTS Interpreter)

# A sanitizer would move the variables that these programs are about. A tail call would hide the line to blame.
set(plain_frames -g -fno-sanitize=all -fno-optimize-sibling-calls)

# Further arguments are sources that replace their namesakes in layer/host.
function(add_host_unit_test name source)
  set(objects $<TARGET_OBJECTS:focal_host>)
  foreach(replacement IN LISTS ARGN)
    get_filename_component(replaced ${replacement} NAME)
    set(objects $<FILTER:${objects},EXCLUDE,/${replaced}>)
  endforeach()
  add_executable(${name} ${source} ${ARGN} ${objects})
  target_compile_options(${name} PRIVATE ${plain_frames} -O2 -fno-builtin)
  target_link_libraries(${name} PRIVATE focal_report focal_base PkgConfig::LIBDW PkgConfig::CMOCKA ${CMAKE_DL_LIBS})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_host_unit_test(host_sites stack/site.c)
add_host_unit_test(host_sites_general_unwinder stack/site.c ${PROJECT_SOURCE_DIR}/layer/host/stack/walk.c)
target_compile_definitions(host_sites_general_unwinder PRIVATE FOCAL_GENERAL_UNWINDER)
set_tests_properties(host_sites PROPERTIES LABELS threads)
focal_add_unit_test(host/stack/python_layout host/stack/peek.c)

# Under a sanitizer the tracker steps aside, and programs built without one cannot load the layer.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  add_host_unit_test(host_heap heap/heap.c)
  set_tests_properties(host_heap PROPERTIES ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:focal_heap>)
  foreach(suite DebugInformation Linking Plugins Allocators Fortran Python Interpreters)
    add_test(NAME host_programs_${suite}
             COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_programs.py $<TARGET_FILE:focal> ${suite})
  endforeach()
endif()
