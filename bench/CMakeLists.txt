# Native benchmark programs, built on demand.
find_package(nlohmann_json REQUIRED)

function(add_bench_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_compile_options(${name} PRIVATE ${vulnlore_warnings})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_bench_program(encoder_probe vulnlore::ml nlohmann_json::nlohmann_json)
add_bench_program(learners_driver vulnlore::scan)
add_bench_program(train_fix_classifier vulnlore::scan)
add_bench_program(bare_parse vulnlore::source)
if(VULNLORE_MIMALLOC)
  find_package(mimalloc REQUIRED)
  target_sources(bare_parse PRIVATE ${PROJECT_SOURCE_DIR}/src/source/syntax/allocator/parser_allocator.cpp)
  target_link_libraries(bare_parse PRIVATE mimalloc)
endif()
