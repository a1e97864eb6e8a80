include(../report/PythonTest.cmake)

focal_add_python_test(python_numpy test_numpy)
focal_add_python_test(python_startup test_startup)
focal_add_python_test(python_pytest test_pytest)
# Python cannot load a layer that was built with a sanitizer.
set_tests_properties(python_numpy python_startup python_pytest PROPERTIES LABELS uninstrumented)
