# Built only where Arrow is installed, and loaded only to write Parquet.
option(VULNLORE_PARQUET "Build the Parquet module, if Arrow is installed" ON)
find_library(parquet_library parquet)
find_library(arrow_library arrow)
if(NOT VULNLORE_PARQUET OR NOT parquet_library OR NOT arrow_library)
  return()
endif()

vulnlore_add_module(parquet_module parquet parquet_module.cpp)
target_link_libraries(parquet_module PRIVATE ${parquet_library} ${arrow_library})
