cmake_minimum_required(VERSION 3.18)
project(Focal VERSION 0.1.0 DESCRIPTION "A validation layer for OpenCL" LANGUAGES C)

if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(FOCAL_IS_TOP_LEVEL ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
else()
  set(FOCAL_IS_TOP_LEVEL OFF)
endif()

option(FOCAL_BUILD_TESTS "Build the tests" ${FOCAL_IS_TOP_LEVEL})

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(layer)

set(optional_folders preload cli)
if(FOCAL_IS_TOP_LEVEL)
  list(APPEND optional_folders examples bench)
endif()
foreach(folder IN LISTS optional_folders)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  endif()
endforeach()

if(FOCAL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
