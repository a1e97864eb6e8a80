add_library(guard_accelerator MODULE accelerator.c ../../harness/layer_info.c)
target_include_directories(guard_accelerator PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(guard_accelerator PRIVATE focal_settings)

# Each runs twice, since PoCL's memory is checked on the host and that of other drivers by a kernel.
foreach(name overflow padding contents traffic)
  focal_add_scenarios(guard_${name} ${name}.c)
  add_dependencies(guard_${name} guard_accelerator)
  add_test(NAME guard_${name}_on_device COMMAND guard_${name})
  set_tests_properties(guard_${name}_on_device PROPERTIES
    ENVIRONMENT "SCENARIO_LAYERS=$<TARGET_FILE:guard_accelerator>:$<TARGET_FILE:focal_layer>")
endforeach()
add_test(NAME guard_threads COMMAND guard_overflow queue_shared_by_threads)
set_tests_properties(guard_threads PROPERTIES LABELS threads)
