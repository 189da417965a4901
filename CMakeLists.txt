cmake_minimum_required(VERSION 4.4)
if(SKBUILD AND NOT EXISTS "$ENV{CONDA_PREFIX}/include/git2.h")
  message(FATAL_ERROR "Building vulnlore needs the conda environment of env/base.yml to be active. "
    "docs/installing.md shows how, and lists the packages that need no build.")
endif()
project(vulnlore VERSION 0.1.0 LANGUAGES C CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "vulnlore requires GCC 16 or later, got ${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(VULNLORE_TESTS "Build the tests" OFF)
option(VULNLORE_PYTHON "Build the Python package" OFF)
option(VULNLORE_UNITY "Compile each source directory as one translation unit" ON)
option(VULNLORE_MIMALLOC "Allocate with mimalloc" ON)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Otherwise CMake pads the RPATH with empty entries, which the loader reads as the current directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH ${CMAKE_BUILD_RPATH})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Each shared library adds start-up time, so unused ones are not linked.
add_link_options(LINKER:--as-needed)

find_package(PkgConfig REQUIRED)
# The conda environment's interpreter has pip, which an active virtual environment may lack.
find_program(vulnlore_python python3 REQUIRED)
include(cmake/group.cmake)

# A group may include only the groups before it.
set(vulnlore_groups base ml source analysis advisory corpus scan app)
foreach(group IN LISTS vulnlore_groups)
  add_subdirectory(src/${group})
endforeach()
add_subdirectory(src/app/cli/program)
if(VULNLORE_PYTHON)
  add_subdirectory(src/app/python)
endif()
include(cmake/install.cmake)

# The executable looks for its models at ../share/vulnlore, built or installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/vulnlore SYMBOLIC)

add_subdirectory(bench)
add_subdirectory(tests/fuzz)

if(VULNLORE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
