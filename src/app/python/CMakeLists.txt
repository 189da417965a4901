# The Python package, assembled in python/vulnlore of the build directory.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module Development.SABIModule)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind REQUIRED)
set(package ${PROJECT_BINARY_DIR}/python/vulnlore)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_core STABLE_ABI NOMINSIZE PROTECT_STACK NB_SUPPRESS_WARNINGS NB_DOMAIN vulnlore
  ${sources})
target_compile_options(_core PRIVATE ${vulnlore_warnings})
target_link_libraries(_core PRIVATE vulnlore_library)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})

file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/vulnlore/*)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK ${module} ${package}/${name} SYMBOLIC)
endforeach()

nanobind_add_stub(core_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package}
  DEPENDS _core)
set(generator ${PROJECT_SOURCE_DIR}/packaging/python_commands.py)
add_custom_command(OUTPUT ${package}/_commands.py
  DEPENDS vulnlore ${generator} ${PROJECT_SOURCE_DIR}/packaging/description.py
  COMMAND Python::Interpreter -B ${generator} $<TARGET_FILE:vulnlore> ${package}/_commands.py)
add_custom_target(python_package ALL DEPENDS core_stub ${package}/_commands.py)

set(VULNLORE_PYTHON_DIR . CACHE STRING "Where the Python package is installed, from the prefix")
set(to_libraries ${CMAKE_INSTALL_PREFIX}/lib)
cmake_path(RELATIVE_PATH to_libraries BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}/${VULNLORE_PYTHON_DIR})
file(CREATE_LINK ${PROJECT_BINARY_DIR}/lib ${package}/lib SYMBOLIC)
set_target_properties(_core PROPERTIES
  INSTALL_RPATH "$ORIGIN/lib;$ORIGIN/${to_libraries};${CMAKE_BUILD_RPATH}")
# nanobind's map has its licence at the top of its header.
file(STRINGS ${NB_DIR}/ext/robin_map/include/tsl/robin_map.h notice LIMIT_COUNT 23)
list(JOIN notice "\n" notice)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/licences/robin-map/LICENSE "${notice}\n")
file(GLOB licence ${NB_DIR}-*.dist-info/licenses/LICENSE)
file(COPY ${licence} DESTINATION ${CMAKE_CURRENT_BINARY_DIR}/licences/nanobind)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/licences/ DESTINATION ${vulnlore_licenses}
  COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS _core DESTINATION ${VULNLORE_PYTHON_DIR} COMPONENT python EXCLUDE_FROM_ALL)
install(FILES ${modules} ${package}/_commands.py ${package}/_core.pyi
  DESTINATION ${VULNLORE_PYTHON_DIR} COMPONENT python EXCLUDE_FROM_ALL)
