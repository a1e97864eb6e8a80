include(../report/PythonTest.cmake)

add_library(rejection_counter MODULE counter.c ../harness/layer_info.c)
target_include_directories(rejection_counter PRIVATE .. ${OpenCL_INCLUDE_DIRS})
target_link_libraries(rejection_counter PRIVATE focal_settings)

focal_add_python_test(coverage test_coverage)
