pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each tests the one file of the layer that has its name.
foreach(part base/box state/type_names)
  get_filename_component(name ${part} NAME)
  add_executable(units_${name} ${name}.c ${PROJECT_SOURCE_DIR}/layer/${part}.c)
  target_include_directories(units_${name} PRIVATE ${PROJECT_SOURCE_DIR}/layer ${OpenCL_INCLUDE_DIRS})
  target_link_libraries(units_${name} PRIVATE focal_settings PkgConfig::CMOCKA)
  add_test(NAME units_${name} COMMAND units_${name})
endforeach()
