add_executable(twin_run_groups run_groups.c)
target_link_libraries(twin_run_groups PRIVATE focal_harness)

foreach(name races barriers random)
  focal_add_python_test(twin_${name} test_${name})
  set_tests_properties(twin_${name} PROPERTIES LABELS frontend)
endforeach()

focal_add_scenarios(twin_cells cells.c)
