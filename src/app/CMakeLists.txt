find_package(CLI11 REQUIRED)

vulnlore_add_group(
  EXCLUDE cli/program python
  PUBLIC vulnlore::base vulnlore::ml vulnlore::source vulnlore::analysis vulnlore::advisory
    vulnlore::corpus vulnlore::scan
  PRIVATE CLI11::CLI11)
set_source_files_properties(commands/version.cpp PROPERTIES
  COMPILE_DEFINITIONS VULNLORE_VERSION="${PROJECT_VERSION}")

# The HTML report's markup, style and scripts are compiled into the executable.
foreach(file IN ITEMS body.html style.css model.js map.js list.js detail.js main.js)
  cmake_path(GET file STEM name)
  file(READ report/assets/${file} report_${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/assets/${file})
endforeach()
configure_file(report/assets/assets.cpp.in assets.cpp @ONLY)
target_sources(vulnlore_app PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
