# focal_add_test(NAME <name> COMMAND <target or program> [<argument>...]
#                [LEVEL default|full|kernel] [FAIL_ON error|warning|note]
#                [SUPPRESSIONS <file>...] [OPTIONS <key>=<value>...]
#                [WORKING_DIRECTORY <folder>] [CONFIGURATIONS <configuration>...])
#
# Like add_test(), but under `focal run`: the test also fails on a finding, and if the layer was not loaded.
function(focal_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg ""
    "NAME;LEVEL;FAIL_ON;WORKING_DIRECTORY" "COMMAND;SUPPRESSIONS;OPTIONS;CONFIGURATIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "expected focal_add_test(NAME <name> COMMAND <program> [<argument>...] ...), got: ${ARGV}")
  endif()

  set(flags)
  if(DEFINED arg_LEVEL)
    list(APPEND flags --level ${arg_LEVEL})
  endif()
  if(DEFINED arg_FAIL_ON)
    list(APPEND flags --fail-on ${arg_FAIL_ON})
  endif()
  foreach(file IN LISTS arg_SUPPRESSIONS)
    get_filename_component(file "${file}" ABSOLUTE)
    list(APPEND flags --suppressions "${file}")
  endforeach()
  foreach(option IN LISTS arg_OPTIONS)
    list(APPEND flags --option "${option}")
  endforeach()

  set(passed_on)
  foreach(keyword WORKING_DIRECTORY CONFIGURATIONS)
    if(DEFINED arg_${keyword})
      list(APPEND passed_on ${keyword} ${arg_${keyword}})
    endif()
  endforeach()

  # As with add_test(), the target may be defined later. The list is not rebuilt, which would split "a;b".
  list(GET arg_COMMAND 0 program)
  if(program MATCHES "^[A-Za-z0-9_.:+-]+$")
    string(LENGTH "${program}" length)
    string(SUBSTRING "${arg_COMMAND}" ${length} -1 arguments)
    set(is_target "$<TARGET_EXISTS:${program}>")
    set(arg_COMMAND "$<${is_target}:$<TARGET_FILE:${program}>>$<$<NOT:${is_target}>:${program}>${arguments}")
  endif()
  add_test(NAME "${arg_NAME}" COMMAND Focal::focal run ${flags} -- ${arg_COMMAND} ${passed_on})

  # Building only the test's target, or with Focal excluded from `all`, must still build Focal.
  if(TARGET "${program}")
    get_target_property(aliased "${program}" ALIASED_TARGET)
    if(NOT aliased)
      add_dependencies("${program}" Focal::focal)
    endif()
  endif()
endfunction()
