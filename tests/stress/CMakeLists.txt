add_library(stress_programs STATIC crowd.c random.c valid.c valid_objects.c valid_order.c)
target_include_directories(stress_programs PUBLIC ${PROJECT_SOURCE_DIR}/layer)
target_link_libraries(stress_programs PUBLIC focal_harness)

foreach(name process sequences threads traps)
  focal_add_scenarios(stress_${name} ${name}.c)
  target_link_libraries(stress_${name} PRIVATE stress_programs)
endforeach()
set_tests_properties(stress_process stress_threads PROPERTIES LABELS threads)
# At exit the Khronos loader would fail the calls of threads that are still running.
set_tests_properties(stress_process PROPERTIES ENVIRONMENT OCL_ICD_FORCE_LEGACY_TERMINATION=1)

set(on_test_driver
  OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/fake_driver/vendors OPENCL_LAYERS=$<TARGET_FILE:focal_layer>)

add_executable(stress_wild wild.c wild_handles.c wild_memory.c)
target_link_libraries(stress_wild PRIVATE stress_programs ${CMAKE_DL_LIBS})
function(add_wild_test name seed driver options)
  add_test(NAME stress_wild_${name} COMMAND ${CMAKE_COMMAND} -E env ${on_test_driver} STRESS_SEED=${seed}
    FAKE_DRIVER=impatient,${driver} FOCAL_OPTIONS=log_path=/dev/null:json_path=/dev/null:${options}
    $<TARGET_FILE:stress_wild>)
endfunction()
add_wild_test(default 100 pocl3 level=default)
add_wild_test(full 200 plain level=full:poison=1)
add_wild_test(sync 300 nvidia sync=1)
add_wild_test(full_sync 400 intel level=full:sync=1)

add_executable(stress_shortage shortage.c failing_heap.c)
target_link_libraries(stress_shortage PRIVATE stress_programs ${CMAKE_DL_LIBS})
# A sanitizer allocates before it is ready for instrumented code.
set_source_files_properties(failing_heap.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
function(add_shortage_test level mode stride)
  math(EXPR stride "${stride} * ${slowdown}")
  add_test(NAME stress_shortage_${level}_${mode} COMMAND ${CMAKE_COMMAND} -E env ${on_test_driver}
    FOCAL_OPTIONS=level=${level} $<TARGET_FILE:stress_shortage> libfocal_layer ${mode} ${stride})
endfunction()
add_shortage_test(default once 5)
add_shortage_test(full once 5)
add_shortage_test(full lasting 11)
add_shortage_test(default lasting 11)

add_executable(stress_platforms platforms.c)
target_link_libraries(stress_platforms PRIVATE stress_programs)
add_executable(stress_reopen reopen.c)
target_include_directories(stress_reopen PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(stress_reopen PRIVATE focal_settings ${CMAKE_DL_LIBS})
include(../report/PythonTest.cmake)
focal_add_python_test(stress_loaders test_loaders)
