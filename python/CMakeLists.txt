# The package, and the metadata by which pytest finds its plugin. pyproject.toml says the same to other installers.
set(metadata ${CMAKE_CURRENT_BINARY_DIR}/focal_opencl-${PROJECT_VERSION}.dist-info)
file(WRITE ${metadata}/METADATA "Metadata-Version: 2.1\nName: focal-opencl\nVersion: ${PROJECT_VERSION}\n")
file(WRITE ${metadata}/entry_points.txt "[pytest11]\nfocal = focal._pytest_plugin\n")

# So the build folder serves `focal run` and PYTHONPATH as an installation does.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/focal ${CMAKE_CURRENT_BINARY_DIR}/focal SYMBOLIC)

# Where Debian keeps packages for every version of Python, if the prefix is /usr.
set(package_folder lib/python3/dist-packages)
file(RELATIVE_PATH way ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_PREFIX}/${package_folder})
target_compile_definitions(focal_command PRIVATE PYTHON_FOLDER_FROM_COMMAND="${way}")

if(FOCAL_INSTALL)
  install(DIRECTORY focal ${metadata} DESTINATION ${package_folder} PATTERN __pycache__ EXCLUDE)
  install(CODE "set(python_packages ${package_folder})")
  install(SCRIPT ../cmake/InstallPythonPath.cmake)
endif()
