# Only the `fuzz` preset builds it, but every preset declares it, so that clang-tidy checks it.
add_executable(fuzz EXCLUDE_FROM_ALL targets.cpp)
target_compile_options(fuzz PRIVATE ${vulnlore_warnings})
target_compile_definitions(fuzz PRIVATE VULNLORE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(fuzz PRIVATE ..)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz PRIVATE vulnlore::app)
