# The front end is optional. It needs libclang 14 or later, and the clang program of the same release.
option(FOCAL_FRONTEND "Build the front end, which reads the source of kernels" ON)
set(FOCAL_LLVM_ROOT "" CACHE PATH "The LLVM to build the front end with, such as /usr/lib/llvm-16; the newest if empty")

file(GLOB roots /usr/lib/llvm-* /usr/lib64/llvm* /usr/lib/llvm/*)
list(SORT roots COMPARE NATURAL ORDER DESCENDING)
list(APPEND roots ${CMAKE_PREFIX_PATH} /usr/local /usr)
if(FOCAL_LLVM_ROOT)
  set(roots ${FOCAL_LLVM_ROOT})
endif()
if(NOT FOCAL_FRONTEND)
  set(roots "")
endif()

set(llvm_root "")
foreach(root IN LISTS roots)
  file(GLOB libclang ${root}/lib/libclang.so ${root}/lib64/libclang.so)
  if(libclang AND EXISTS ${root}/include/clang-c/Index.h AND EXISTS ${root}/bin/clang)
    execute_process(COMMAND ${root}/bin/clang -dumpversion OUTPUT_VARIABLE version OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(version VERSION_GREATER_EQUAL 14)
      set(llvm_root ${root})
      break()
    endif()
  endif()
endforeach()

if(NOT llvm_root)
  if(FOCAL_FRONTEND AND FOCAL_LLVM_ROOT)
    message(FATAL_ERROR "${FOCAL_LLVM_ROOT} does not hold clang, libclang and its headers, of version 14 or later")
  endif()
  message(STATUS "Leaving out the front end, which needs clang and libclang 14 or later (Debian: clang libclang-dev). "
                 "Lost: the checks of kernels' accesses, of typedefs and structs as arguments, and level kernel")
  return()
endif()
message(STATUS "The front end uses clang ${version} in ${llvm_root}")
list(GET libclang 0 libclang)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
include(rewrite/EmbedRuntime.cmake)
add_executable(focal_frontend ${sources} ${embedded_runtime})
target_include_directories(focal_frontend PRIVATE .)
target_include_directories(focal_frontend SYSTEM PRIVATE ${llvm_root}/include)
target_compile_definitions(focal_frontend PRIVATE LLVM_ROOT="${llvm_root}")
target_link_libraries(focal_frontend PRIVATE focal_base ${libclang})
set_target_properties(focal_frontend PROPERTIES
  OUTPUT_NAME focal-frontend
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(focal_layer focal_frontend)

# Beside the layer, which looks for it there. Debian has no library that asks for the clang program.
if(FOCAL_INSTALL)
  install(TARGETS focal_frontend RUNTIME DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()
string(REGEX MATCH "^[0-9]+" major ${version})
set(CPACK_DEBIAN_PACKAGE_DEPENDS clang-${major} PARENT_SCOPE)
