find_program(CLANG clang)
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp HINTS ${OpenCL_INCLUDE_DIRS})

# A sanitizer would move the variables that these programs are about. A tail call would hide the line to blame.
set(plain_frames -g -fno-sanitize=all -fno-optimize-sibling-calls)

foreach(name types sizes stacks)
  foreach(level O0 O2)
    focal_add_scenarios(host_${name}_${level} ${name}.c ${plain_frames} -${level})
    target_sources(host_${name}_${level} PRIVATE elsewhere.c)
  endforeach()
endforeach()
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  set_source_files_properties(stacks.c PROPERTIES COMPILE_DEFINITIONS LAYER_IS_INSTRUMENTED)
endif()
focal_add_scenarios(host_helpers helpers.c ${plain_frames})
focal_add_scenarios(host_repeats repeats.c ${plain_frames})
focal_add_scenarios(host_records records.c ${plain_frames})
target_sources(host_records PRIVATE elsewhere.c)

# clang describes frames in its own ways, so it is tried even if it does not build the project.
if(CLANG AND NOT CMAKE_C_COMPILER_ID MATCHES Clang)
  foreach(name types sizes)
    set(target host_${name}_clang)
    add_custom_command(OUTPUT ${target}.o
      COMMAND ${CLANG} -c -O2 -fPIC ${plain_frames} -DCL_TARGET_OPENCL_VERSION=300 -I${PROJECT_SOURCE_DIR}/tests
              -idirafter ${OpenCL_INCLUDE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${name}.c -o ${target}.o
      DEPENDS ${name}.c kernels.h focal_harness)
    focal_add_scenarios(${target} elsewhere.c ${plain_frames})
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.o)
  endforeach()
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER AND OPENCL_HPP_INCLUDE_DIR)
  enable_language(CXX)
  foreach(level O0 O2)
    focal_add_scenarios(host_bindings_${level} bindings.cpp ${plain_frames} -${level})
    target_sources(host_bindings_${level} PRIVATE elsewhere.c)
    target_include_directories(host_bindings_${level} SYSTEM PRIVATE ${OPENCL_HPP_INCLUDE_DIR})
    # The harness was built with these, and may need their runtimes.
    set_target_properties(host_bindings_${level} PROPERTIES LINK_FLAGS "${CMAKE_C_FLAGS}")
  endforeach()
endif()
