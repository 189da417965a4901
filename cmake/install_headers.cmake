# Install script: copies the documented C++ interface and the headers that it includes.
# `source_directory` is set by install.cmake.
file(GLOB pending RELATIVE ${source_directory} ${source_directory}/app/commands/*.hpp)
list(APPEND pending app/cli/run.hpp base/execution_context.hpp)
list(REMOVE_ITEM pending app/commands/diagnostic_recorder.hpp)

set(installed)
while(pending)
  list(POP_FRONT pending header)
  list(APPEND installed ${header})
  cmake_path(GET header PARENT_PATH directory)
  file(INSTALL ${source_directory}/${header}
    DESTINATION ${CMAKE_INSTALL_PREFIX}/include/vulnlore/${directory})

  file(STRINGS ${source_directory}/${header} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
  list(APPEND pending ${includes})
  list(REMOVE_DUPLICATES pending)
  list(REMOVE_ITEM pending ${installed})
endwhile()
