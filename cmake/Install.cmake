include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Focal)

set_target_properties(focal_layer PROPERTIES EXPORT_NAME layer)
set_target_properties(focal_header PROPERTIES EXPORT_NAME header)
install(TARGETS focal focal_layer focal_header EXPORT FocalTargets
  RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR}
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS focal_heap LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES include/focal.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# Not in /etc/OpenCL/layers, where it would switch the layer on for every program.
install(FILES packaging/focal.lay DESTINATION ${CMAKE_INSTALL_DATADIR}/focal/layers)

install(FILES man/focal.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES man/focal-layer.7 DESTINATION ${CMAKE_INSTALL_MANDIR}/man7)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/focal RENAME copyright)
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/focal)

write_basic_package_version_file(FocalConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT FocalTargets NAMESPACE Focal:: DESTINATION ${package_folder})
install(FILES cmake/FocalConfig.cmake cmake/FocalAddTest.cmake ${PROJECT_BINARY_DIR}/FocalConfigVersion.cmake
  DESTINATION ${package_folder})

# dlopen() finds a bare name in /usr/local/lib only through the cache.
install(CODE [[
  if("$ENV{DESTDIR}" STREQUAL "" AND CMAKE_INSTALL_PREFIX MATCHES "^/usr(/local)?/?$")
    execute_process(COMMAND /sbin/ldconfig RESULT_VARIABLE failed ERROR_QUIET)
    if(failed)
      message(STATUS "Run ldconfig as root, so that OPENCL_LAYERS=libfocal_layer.so finds the layer")
    endif()
  endif()
]])
