find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# Test bodies run once, and optimizing them triples their build time.
target_compile_options(test_support PUBLIC ${vulnlore_warnings} -O0)
set_source_files_properties(support/helpers.cpp PROPERTIES
  COMPILE_DEFINITIONS VULNLORE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC vulnlore::base GTest::gmock GTest::gtest_main rapidcheck)
target_precompile_headers(test_support PRIVATE <algorithm> <filesystem> <ranges> <fmt/format.h>
  <gmock/gmock.h> <gtest/gtest.h> <nlohmann/json.hpp>)

# One executable for each group. The tests in e2e/ run the vulnlore executable.
foreach(group IN LISTS vulnlore_groups ITEMS e2e)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${group}/*.cpp)
  add_executable(${group}_test ${sources})
  target_link_libraries(${group}_test PRIVATE test_support $<TARGET_NAME_IF_EXISTS:vulnlore_${group}>)
  target_precompile_headers(${group}_test REUSE_FROM test_support)
  gtest_discover_tests(${group}_test TEST_PREFIX ${group}. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()
add_dependencies(e2e_test vulnlore)
add_dependencies(source_test vulnlore)
target_link_libraries(e2e_test PRIVATE vulnlore::scan)

# Without VNNI, int8 products take another path, on which large weights would overflow.
add_test(NAME ml.WithoutVnni COMMAND ml_test --gtest_filter=*States*:Matmul*)
set_tests_properties(ml.WithoutVnni PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2)

get_property(group_links GLOBAL PROPERTY vulnlore_group_links)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/bin/group_links.txt CONTENT "${group_links}")

if(VULNLORE_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS python/*_test.py)
  foreach(file IN LISTS python_tests)
    cmake_path(GET file STEM name)
    add_test(NAME python.${name}
      COMMAND $ENV{VULNLORE_HOME}/python/bin/python -B -m pytest -q -p no:cacheprovider ${file})
    set_tests_properties(python.${name} PROPERTIES ENVIRONMENT_MODIFICATION
      "PYTHONPATH=set:${PROJECT_BINARY_DIR}/python;PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin")
  endforeach()
endif()
