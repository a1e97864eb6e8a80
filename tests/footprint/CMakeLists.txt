if(NOT TARGET focal_frontend)
  return()
endif()
set(layer ${PROJECT_SOURCE_DIR}/layer)
add_executable(footprint_property property.c random_kernel.c ../stress/random.c
  ${layer}/validate/footprint/footprint.c ${layer}/validate/footprint/shape.c ${layer}/validate/footprint/solver.c
  ${layer}/validate/footprint/strides.c ${layer}/validate/footprint/witness.c
  ${layer}/objects/kernel_body.c ${layer}/source/read_facts.c)
target_include_directories(footprint_property PRIVATE ..)
target_compile_definitions(footprint_property PRIVATE FRONTEND="$<TARGET_FILE:focal_frontend>")
target_link_libraries(footprint_property PRIVATE focal_base OpenCL::OpenCL PkgConfig::CMOCKA)
add_dependencies(footprint_property focal_frontend)
add_test(NAME footprint_property COMMAND footprint_property)
