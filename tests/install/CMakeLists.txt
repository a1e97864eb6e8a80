if(NOT FOCAL_INSTALL OR NOT FOCAL_IS_TOP_LEVEL)
  return()
endif()
include(../report/PythonTest.cmake)

focal_add_python_test(install_tree test_install.Tree)
focal_add_python_test(install_packages test_install.Packages)
focal_add_python_test(install_fetch_content test_install.FetchContent)
set_tests_properties(install_tree install_packages install_fetch_content PROPERTIES LABELS uninstrumented)
# Both write the build folder's list of installed files.
set_tests_properties(install_tree install_packages PROPERTIES RESOURCE_LOCK install_manifest)
