# Always built as users build their programs. bench/run times them.
function(focal_add_benchmark name)
  add_executable(bench_${name} setup.c ${ARGN})
  set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name} SKIP_BUILD_RPATH ON)
  target_compile_options(bench_${name} PRIVATE -g -O2)
  target_link_libraries(bench_${name} PRIVATE focal_settings OpenCL::OpenCL Threads::Threads)
endfunction()

focal_add_benchmark(program program.c)
focal_add_benchmark(large large.c)
focal_add_benchmark(time_kernels kernels/main.c kernels/opencl.c)

# The same workloads in three styles.
focal_add_benchmark(direct measure.c calls.c)
focal_add_benchmark(helper measure.c calls.c)
target_compile_definitions(bench_helper PRIVATE THROUGH_HELPERS)

include(CheckLanguage)
check_language(CXX)
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
if(CMAKE_CXX_COMPILER AND OPENCL_HPP_INCLUDE_DIR)
  enable_language(CXX)
  focal_add_benchmark(hpp measure.c bindings.cpp)
  target_include_directories(bench_hpp SYSTEM PRIVATE ${OPENCL_HPP_INCLUDE_DIR})
  target_link_options(bench_hpp PRIVATE -static-libstdc++)
endif()
