# Gives focal_add_test(), and the imported targets Focal::focal (the command) and Focal::layer.
include("${CMAKE_CURRENT_LIST_DIR}/FocalTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/FocalAddTest.cmake")
