# Another project, which finds an installed vulnlore.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
find_package(vulnlore REQUIRED)
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE vulnlore::vulnlore)
