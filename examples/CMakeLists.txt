# Faulty on purpose. Debug information lets the layer name lines and variables.
foreach(name saxpy blur)
  add_executable(${name} ${name}.c)
  target_compile_options(${name} PRIVATE -g -O0)
  target_link_libraries(${name} PRIVATE focal_settings OpenCL::OpenCL)
endforeach()
