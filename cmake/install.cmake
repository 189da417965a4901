# Install rules. Each package consists of some of these components:
#   program, data, library, development, training, parquet, and python (src/app/python).
set(packaging ${PROJECT_SOURCE_DIR}/packaging)

function(vulnlore_install target directory component)
  if(NOT TARGET ${target})
    return()
  endif()
  set(libraries lib)
  cmake_path(RELATIVE_PATH libraries BASE_DIRECTORY ${directory})
  # Bundled libraries take precedence over the build environment's.
  set_target_properties(${target} PROPERTIES
    INSTALL_RPATH "$ORIGIN/${libraries};${CMAKE_BUILD_RPATH}")
  install(TARGETS ${target} ${ARGN} DESTINATION ${directory} COMPONENT ${component})
endfunction()

vulnlore_install(vulnlore bin program)
vulnlore_install(vulnlore_library lib library EXPORT vulnlore)
vulnlore_install(finetune lib/vulnlore training)
vulnlore_install(parquet_module lib/vulnlore parquet)

set(manuals ${PROJECT_BINARY_DIR}/share/man/man1)
add_custom_command(OUTPUT ${manuals}/vulnlore.1
  DEPENDS vulnlore ${packaging}/manuals.py ${packaging}/description.py
  COMMAND ${vulnlore_python} -B ${packaging}/manuals.py $<TARGET_FILE:vulnlore> ${PROJECT_VERSION}
    ${manuals})
add_custom_target(manuals ALL DEPENDS ${manuals}/vulnlore.1)
install(DIRECTORY ${manuals} DESTINATION share/man COMPONENT program)
install(DIRECTORY docs examples DESTINATION share/doc/vulnlore COMPONENT program)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/vulnlore COMPONENT program)

install(DIRECTORY models/ studies DESTINATION share/vulnlore COMPONENT data)
install(FILES LICENSE DESTINATION ${vulnlore_licenses}/vulnlore COMPONENT data)
# The conda packages whose code is compiled in, wholly or through their headers.
set(compiled_in cli11 eigen fmt libtree-sitter mimalloc nlohmann_json onednn simdjson simdutf tbb
  yaml-cpp)
find_package(fmt REQUIRED)
cmake_path(SET environment NORMALIZE ${fmt_DIR}/../../..)
if(EXISTS ${environment}/conda-meta)
  install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND [[${vulnlore_python}]] -B [[${packaging}/licences.py]] [[${environment}]]
      \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${vulnlore_licenses}\" ${compiled_in})"
    COMPONENT data)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(vulnlore-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/vulnlore-config.cmake ${PROJECT_BINARY_DIR}/vulnlore-config-version.cmake
  DESTINATION lib/cmake/vulnlore COMPONENT development)
install(EXPORT vulnlore FILE vulnlore-targets.cmake NAMESPACE vulnlore::
  DESTINATION lib/cmake/vulnlore COMPONENT development)
install(CODE "set(source_directory [[${PROJECT_SOURCE_DIR}/src]])" COMPONENT development)
install(SCRIPT cmake/install_headers.cmake COMPONENT development)
