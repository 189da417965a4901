find_package(fmt REQUIRED)
find_library(iconv_library iconv REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdutf REQUIRED)
find_package(TBB REQUIRED)
find_package(yaml-cpp REQUIRED)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

vulnlore_add_group(
  EXCLUDE table/parquet
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp
  PRIVATE ${iconv_library} simdutf::simdutf TBB::tbb PkgConfig::sqlite PkgConfig::utf8proc
    PkgConfig::xxhash PkgConfig::zstd ${CMAKE_DL_LIBS})

if(vulnlore_thread_sanitizer)
  # TBB's library is not instrumented, so its instrumented headers would report false races.
  vulnlore_set_source_options(FILES parallel.cpp
    OPTIONS -fno-sanitize=thread -DVULNLORE_THREAD_SANITIZER)
endif()

add_subdirectory(table/parquet)
