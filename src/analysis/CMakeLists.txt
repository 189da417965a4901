vulnlore_add_group(PUBLIC vulnlore::base vulnlore::source)

# The bundled rules are compiled in, so no file of a scanned repository can replace them.
file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rules/*.yaml)
set(bundled_rules ${CMAKE_CURRENT_BINARY_DIR}/bundled_rules.inc)
add_custom_command(OUTPUT ${bundled_rules}
  DEPENDS ${rule_files} ${PROJECT_SOURCE_DIR}/cmake/embed_rules.cmake
  COMMAND ${CMAKE_COMMAND} -D rule_directory=${PROJECT_SOURCE_DIR}/rules -D output=${bundled_rules}
    -P ${PROJECT_SOURCE_DIR}/cmake/embed_rules.cmake)
set_source_files_properties(rules/rule_set.cpp PROPERTIES
  OBJECT_DEPENDS ${bundled_rules} INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
