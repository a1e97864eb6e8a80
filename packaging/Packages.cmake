# `cpack` in the build folder makes a tarball and, where dpkg is present, a Debian package.
set(CPACK_PACKAGE_NAME focal)
set(CPACK_PACKAGE_VENDOR "The Focal authors")
set(CPACK_PACKAGE_CONTACT "The Focal authors" CACHE STRING "The maintainer of the packages")
set(CPACK_PACKAGE_DESCRIPTION "Focal finds mistakes in how an unmodified program uses OpenCL, while it runs,
and names the file and the line.")
set(CPACK_PACKAGE_FILE_NAME focal-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")

set(CPACK_GENERATOR TGZ)
find_program(FOCAL_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(FOCAL_DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The loader is not linked, so dpkg-shlibdeps cannot know of it.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-libopencl1 (>= 2.3.0)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd")

include(CPack)
