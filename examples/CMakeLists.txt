# Faulty on purpose. Debug information lets the layer name lines and variables.
add_executable(saxpy saxpy.c)
target_compile_options(saxpy PRIVATE -g -O0)
target_link_libraries(saxpy PRIVATE focal_settings OpenCL::OpenCL)
