add_executable(rewrite_launch launch.c)
target_link_libraries(rewrite_launch PRIVATE focal_settings OpenCL::OpenCL)

foreach(name accesses large random refusals)
  focal_add_python_test(rewrite_${name} test_${name})
  set_tests_properties(rewrite_${name} PROPERTIES LABELS frontend)
endforeach()
