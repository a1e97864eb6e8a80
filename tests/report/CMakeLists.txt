include(PythonTest.cmake)

add_executable(reporter reporter.c ${PROJECT_SOURCE_DIR}/layer/call/finding.c)
target_link_libraries(reporter PRIVATE focal_base focal_report)
target_link_options(reporter PRIVATE LINKER:--wrap=calloc,--wrap=reallocarray)

focal_add_python_test(report_output
  test_output.Text test_output.Json test_output.Repeats test_output.Options test_output.Hostile)
focal_add_python_test(report_threads test_output.Threads)
if(slowdown EQUAL 1)
  focal_add_python_test(report_flood test_output.Flood)
endif()
focal_add_python_test(report_suppressions test_suppressions)
focal_add_python_test(report_identity test_identity)
focal_add_python_test(report_kernel_code test_kernel_code)
focal_add_python_test(report_summary test_summary)
set_tests_properties(report_threads PROPERTIES LABELS threads)

add_executable(report_options options.c)
target_link_libraries(report_options PRIVATE focal_base focal_report PkgConfig::CMOCKA)
add_test(NAME report_options COMMAND report_options)

add_executable(report_fuzz fuzz.c)
target_link_libraries(report_fuzz PRIVATE focal_command)
math(EXPR rounds "2000 / ${slowdown}")
add_test(NAME report_fuzz COMMAND report_fuzz ${rounds})
