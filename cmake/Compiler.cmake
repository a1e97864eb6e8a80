# The settings that all of the project's C code shares: link to focal_settings.
option(FOCAL_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(focal_settings INTERFACE)
target_compile_options(focal_settings INTERFACE -Wall -Wextra -Wconversion $<$<BOOL:${FOCAL_WERROR}>:-Werror>)
if(FOCAL_IS_TOP_LEVEL)
  target_compile_definitions(focal_settings INTERFACE $<$<CONFIG:Debug>:FOCAL_CHECK_LOCK_ORDER>)
else()
  # Another project's debug build is for debugging its own code; the layer should still be fast.
  target_compile_options(focal_settings INTERFACE -O2)
endif()
target_compile_definitions(focal_settings INTERFACE
  _GNU_SOURCE
  FOCAL_VERSION="${PROJECT_VERSION}"
  CL_TARGET_OPENCL_VERSION=300
  CL_ENABLE_BETA_EXTENSIONS)
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
  target_compile_definitions(focal_settings INTERFACE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
