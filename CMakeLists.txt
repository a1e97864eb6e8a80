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

option(FOCAL_INSTALL "Add the rules that install Focal" ${FOCAL_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/FocalAddTest.cmake)

# A first build should not fail for want of what only the tests need.
set(can_test OFF)
if(FOCAL_IS_TOP_LEVEL AND NOT DEFINED FOCAL_BUILD_TESTS)
  pkg_check_modules(CMOCKA QUIET cmocka)
  find_package(Python3 QUIET COMPONENTS Interpreter)
  if(CMOCKA_FOUND AND Python3_FOUND)
    set(can_test ON)
  else()
    message(STATUS "Leaving out the tests, which need cmocka and Python; scripts/test installs them")
  endif()
endif()
option(FOCAL_BUILD_TESTS "Build the tests" ${can_test})

add_subdirectory(layer)
add_subdirectory(frontend)
add_subdirectory(preload)
add_subdirectory(cli)
add_subdirectory(python)

add_library(focal_header INTERFACE)
target_include_directories(focal_header INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# The names that find_package(Focal) gives, for projects that build Focal as a part of their own.
add_executable(Focal::focal ALIAS focal)
add_library(Focal::layer ALIAS focal_layer)
add_library(Focal::header ALIAS focal_header)

if(FOCAL_INSTALL)
  include(cmake/Install.cmake)
endif()

if(FOCAL_IS_TOP_LEVEL)
  add_subdirectory(examples)
  add_subdirectory(bench)
  include(packaging/Packages.cmake)
  add_custom_target(update_rules
    COMMAND focal rules --markdown > ${PROJECT_SOURCE_DIR}/docs/rules.md
    COMMENT "Writing docs/rules.md")
endif()

if(FOCAL_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
