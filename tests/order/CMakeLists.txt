focal_add_unit_test(order/clock)
target_sources(order_clock PRIVATE ${PROJECT_SOURCE_DIR}/layer/order/sequence.c)
target_link_libraries(order_clock PRIVATE focal_base focal_report)

focal_add_scenarios(order_idioms idioms.c)
focal_add_scenarios(order_scale scale.c)
set_tests_properties(order_scale PROPERTIES SKIP_RETURN_CODE 77) # under a sanitizer
focal_add_scenarios(order_pools pools.c)
set_tests_properties(order_pools PROPERTIES LABELS threads)

# It has a main() of its own. The test driver is fast enough for many more programs than a real one.
focal_add_scenarios(order_property property.c)
math(EXPR programs "3000 / ${slowdown}")
add_test(NAME order_property_fake COMMAND order_property 1000 ${programs})
set_tests_properties(order_property_fake PROPERTIES
  ENVIRONMENT "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/fake_driver/vendors;FAKE_DRIVER=plain")
set_tests_properties(order_property order_property_fake PROPERTIES TIMEOUT 600)

include(CheckLanguage)
check_language(CXX)
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})
if(CMAKE_CXX_COMPILER AND OPENCL_HPP_INCLUDE_DIR)
  enable_language(CXX)
  add_executable(order_bindings bindings.cpp)
  target_include_directories(order_bindings SYSTEM PRIVATE ${OPENCL_HPP_INCLUDE_DIR})
  target_compile_options(order_bindings PRIVATE -g -O0)
  target_link_libraries(order_bindings PRIVATE OpenCL::OpenCL)
  foreach(level default full)
    add_test(NAME order_bindings_${level} COMMAND focal run --level ${level} -- $<TARGET_FILE:order_bindings>)
    set_tests_properties(order_bindings_${level} PROPERTIES FAIL_REGULAR_EXPRESSION "\\[(sync|map)/")
  endforeach()
endif()
