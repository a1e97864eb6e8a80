# Somebody else's project, with correct and faulty tests. test_install.py gives it its sources.
cmake_minimum_required(VERSION 3.18)
project(Consumer C)

if(FOCAL_URL)
  include(FetchContent)
  FetchContent_Declare(Focal GIT_REPOSITORY ${FOCAL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Focal)
else()
  find_package(Focal 0.1 REQUIRED)
endif()

find_package(OpenCL REQUIRED)
foreach(name program blur)
  add_executable(${name} ${name}.c)
  target_compile_definitions(${name} PRIVATE CL_TARGET_OPENCL_VERSION=120)
  target_link_libraries(${name} OpenCL::OpenCL)
endforeach()

enable_testing()
focal_add_test(NAME correct COMMAND program LEVEL full FAIL_ON warning)
focal_add_test(NAME faulty COMMAND program error)
focal_add_test(NAME kernel COMMAND blur ${CMAKE_CURRENT_SOURCE_DIR}/blur.cl LEVEL kernel)
focal_add_test(NAME leaky COMMAND program warning FAIL_ON warning)
focal_add_test(NAME suppressed COMMAND program error SUPPRESSIONS focal.supp)
focal_add_test(NAME disabled COMMAND sh -c "cd .; ./program error" OPTIONS disable=range
  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
