add_library(focal_harness STATIC harness/scenario.c harness/fixture.c)
target_include_directories(focal_harness PUBLIC .)
target_compile_definitions(focal_harness PUBLIC BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(focal_harness PUBLIC focal_settings OpenCL::OpenCL Threads::Threads PkgConfig::JANSSON)

# A program of scenarios: see harness/scenario.h. Further arguments are compiler options.
function(focal_add_scenarios name source)
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -g -O0 ${ARGN})
  target_link_libraries(${name} PRIVATE focal_harness)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# A cmocka program for one file of the layer, such as base/box; the test has the same path under tests/.
# Further arguments are other files of the layer that it needs.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
function(focal_add_unit_test path)
  string(REPLACE / _ name ${path})
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/layer/)
  add_executable(${name} ${PROJECT_SOURCE_DIR}/tests/${path}.c ${PROJECT_SOURCE_DIR}/layer/${path}.c ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/layer ${OpenCL_INCLUDE_DIRS} ${XXHASH_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE focal_settings Threads::Threads PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

# Tests that repeat themselves do so less in a build that is slow.
set(slowdown 1)
if(CMAKE_C_FLAGS MATCHES "-fsanitize|--coverage")
  set(slowdown 7)
endif()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt instrument/*/CMakeLists.txt source/*/CMakeLists.txt)
foreach(folder IN LISTS folders)
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
