add_executable(vulnlore main.cpp)
target_compile_options(vulnlore PRIVATE ${vulnlore_warnings})
target_link_libraries(vulnlore PRIVATE vulnlore::app)

# All groups as one shared library, for Python and for other projects.
find_package(fmt REQUIRED)
list(TRANSFORM vulnlore_groups PREPEND vulnlore_ OUTPUT_VARIABLE group_targets)
list(TRANSFORM group_targets REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(vulnlore_library SHARED ${objects})
set_target_properties(vulnlore_library PROPERTIES OUTPUT_NAME vulnlore EXPORT_NAME vulnlore
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_features(vulnlore_library PUBLIC cxx_std_23)
target_compile_options(vulnlore_library PRIVATE ${vulnlore_warnings})
target_include_directories(vulnlore_library PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src> $<INSTALL_INTERFACE:include/vulnlore>
  $<INSTALL_INTERFACE:include/vulnlore/app>)
target_link_libraries(vulnlore_library PUBLIC fmt::fmt PRIVATE ${group_targets})
# Keeps the static tree-sitter apart from any other copy in the same process.
target_link_options(vulnlore_library PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)

if(VULNLORE_MIMALLOC)
  find_package(mimalloc REQUIRED)
  # Only an executable may replace `new` and `delete`.
  target_sources(vulnlore PRIVATE allocator.cpp)
  foreach(target IN ITEMS vulnlore vulnlore_library)
    target_sources(${target} PRIVATE
      ${PROJECT_SOURCE_DIR}/src/source/syntax/allocator/parser_allocator.cpp)
    target_link_libraries(${target} PRIVATE mimalloc)
  endforeach()
endif()
