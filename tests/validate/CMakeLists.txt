file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/validate/host/[^/]*$")
add_subdirectory(host)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  focal_add_scenarios(validate_${name} ${source})
endforeach()
# A sanitizer would move the variables whose types it is about.
set_source_files_properties(api/distinct_findings.c PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
target_link_libraries(validate_transparency PRIVATE m)
add_test(NAME validate_stuck_threads COMMAND validate_failures every_kind_of_wait_is_stuck)
set_tests_properties(validate_stuck_threads validate_sync_threads PROPERTIES LABELS threads)
target_compile_definitions(validate_portability PRIVATE
  SMALL_DEVICE="${CMAKE_CURRENT_SOURCE_DIR}/advice/small_device.json" $<$<TARGET_EXISTS:focal_frontend>:HAS_FRONTEND>)
