include(${PROJECT_SOURCE_DIR}/cmake/grammars.cmake)
find_package(TBB REQUIRED)
# Static linking avoids a call through the PLT for each node of a tree walk.
find_library(tree_sitter_library NAMES libtree-sitter.a tree-sitter REQUIRED)
pkg_check_modules(libgit2 REQUIRED IMPORTED_TARGET libgit2)

vulnlore_add_group(
  EXCLUDE syntax/allocator
  PUBLIC vulnlore::base
  PRIVATE grammars ${tree_sitter_library} PkgConfig::libgit2 TBB::tbb)
# The TypeScript grammar calls the external scanner in syntax/.
target_link_libraries(grammars INTERFACE vulnlore_source)
