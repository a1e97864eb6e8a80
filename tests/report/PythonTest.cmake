include_guard(GLOBAL)
find_program(FOCAL_PYTHON python3 REQUIRED)

# Runs unittest modules or classes of the current folder, which may import report/support.py.
function(focal_add_python_test name)
  add_test(NAME ${name} COMMAND ${FOCAL_PYTHON} -B -m unittest --verbose ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_property(TEST ${name} PROPERTY ENVIRONMENT
    PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR} FOCAL_BUILD=${PROJECT_BINARY_DIR})
endfunction()
