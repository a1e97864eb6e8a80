# Runs at installation. If python3 looks for packages in another folder of the prefix, as it does in /usr/local, in
# ~/.local and in a virtual environment, leaves a file there that leads to ours.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
execute_process(
  COMMAND python3 -c "import site; print(*site.getsitepackages(), site.getusersitepackages(), sep=';', end='')"
  OUTPUT_VARIABLE searched ERROR_QUIET)
list(FIND searched "${prefix}/${python_packages}" position)
if(NOT position EQUAL -1)
  return()
endif()

foreach(folder IN LISTS searched)
  string(FIND "${folder}" "${prefix}/lib" position)
  if(position EQUAL 0)
    message(STATUS "Installing: $ENV{DESTDIR}${folder}/focal.pth")
    file(RELATIVE_PATH way "${folder}" "${prefix}/${python_packages}")
    file(WRITE "$ENV{DESTDIR}${folder}/focal.pth" "${way}\n")
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${folder}/focal.pth")
    return()
  endif()
endforeach()
message(STATUS "For pytest --focal, add ${prefix}/${python_packages} to PYTHONPATH")
