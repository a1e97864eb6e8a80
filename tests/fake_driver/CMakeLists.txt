set(sources
  context.c dispatch.c event.c image.c interop.c kernel.c memory.c object.c platform.c program.c schedule.c settings.c
  shared.c signature.c transfer.c)
add_library(fake_driver MODULE ${sources})
target_include_directories(fake_driver PRIVATE ${PROJECT_SOURCE_DIR}/layer ${OpenCL_INCLUDE_DIRS})
target_link_libraries(fake_driver PRIVATE focal_settings Threads::Threads)
# A driver's functions have the parameters that the specification gives them, needed or not.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
# Its functions have their public names, and must not resolve to the loader's.
target_link_options(fake_driver PRIVATE
  LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
file(GENERATE OUTPUT vendors/fake.icd CONTENT "$<TARGET_FILE:fake_driver>\n")
add_dependencies(focal_harness fake_driver)

# The self-test runs with no layer. Each entry is a scenario and its switches.
add_executable(fake_driver_test self_test.c)
target_link_libraries(fake_driver_test PRIVATE focal_harness)
foreach(entry
    table/plain transfers/plain extremes/plain lifetimes/plain ordering/plain signatures/pocl3 extensions/plain
    threads/plain
    failure/plain failure/pocl3 failure/pocl7 failure/intel fault/nvidia failing_build/async_build,build_fails
    refusals/version=1.2,error=clCreateSampler:-9999,max_alloc=1024,no_arg_info,intel)
  string(REGEX MATCH "([a-z_]+)/(([a-z0-9]+).*)" _ ${entry})
  set(name fake_driver_${CMAKE_MATCH_1}_${CMAKE_MATCH_3})
  add_test(NAME ${name} COMMAND fake_driver_test ${CMAKE_MATCH_1} correct)
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/vendors;FAKE_DRIVER=${CMAKE_MATCH_2};OPENCL_LAYERS=")
endforeach()
set_tests_properties(fake_driver_threads_plain PROPERTIES LABELS threads)
