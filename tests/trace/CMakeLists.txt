include(../report/PythonTest.cmake)

add_executable(trace_program program.c)
target_compile_options(trace_program PRIVATE -g -O0)
target_link_libraries(trace_program PRIVATE focal_settings OpenCL::OpenCL Threads::Threads m)

focal_add_python_test(trace_text test_trace)
focal_add_python_test(trace_timeline test_timeline)
