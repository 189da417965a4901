set(vulnlore_warnings -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
  $<IF:$<CXX_COMPILER_ID:GNU>,-Wshadow=local,-Wshadow>
  # GCC takes the files of a unity build for headers, and would warn about their local types.
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# The executable and the shared library use the same objects. Without interposition, the compiler
# inlines as it would for an executable.
set(vulnlore_position_independent -fPIC -fno-semantic-interposition)
set(vulnlore_licenses share/vulnlore/licences)
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=thread")
  set(vulnlore_thread_sanitizer ON)
endif()

# vulnlore_add_group([EXCLUDE directory...] [PUBLIC target...] [PRIVATE target...])
# Builds the sources under the current directory as the library vulnlore::<directory name>.
function(vulnlore_add_group)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "EXCLUDE;PUBLIC;PRIVATE")
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  set(target vulnlore_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  foreach(directory IN LISTS arg_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "^${directory}/")
  endforeach()
  add_library(${target} STATIC ${sources})
  add_library(vulnlore::${name} ALIAS ${target})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE ${vulnlore_warnings} ${vulnlore_position_independent})
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  # Each directory is one translation unit, which halves the build time: its files share most
  # headers and template instances. File-local names must therefore be unique in a directory.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${VULNLORE_UNITY} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER "${name}/${directory}" unity_group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unity_group})
  endforeach()

  # tests/e2e/architecture_test.cpp checks the includes against these links.
  list(FILTER arg_PUBLIC INCLUDE REGEX "^vulnlore::")
  list(TRANSFORM arg_PUBLIC REPLACE "^vulnlore::" "")
  string(JOIN " " links ${name} ${arg_PUBLIC})
  set_property(GLOBAL APPEND_STRING PROPERTY vulnlore_group_links "${links}\n")
endfunction()

# vulnlore_set_source_options(FILES file... OPTIONS option...)
# CMake compiles a file with options of its own outside the directory's translation unit.
function(vulnlore_set_source_options)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "FILES;OPTIONS")
  set_source_files_properties(${arg_FILES} PROPERTIES COMPILE_OPTIONS "${arg_OPTIONS}")
endfunction()

# For the few files whose loops the compiler must vectorize.
set(vulnlore_vectorize -O3 -ffast-math -fopenmp-simd -mprefer-vector-width=512)

# vulnlore_add_module(target output_name source...): a plugin that base/module.hpp loads on demand.
function(vulnlore_add_module target output_name)
  add_library(${target} MODULE ${ARGN})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${output_name}
    CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/vulnlore)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE ${vulnlore_warnings})
endfunction()
