find_package(CURL REQUIRED)
find_package(dnnl REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(LibArchive REQUIRED)
find_library(lightgbm_library _lightgbm REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(OpenSSL REQUIRED)
find_package(simdjson REQUIRED)
find_library(svm_library svm REQUIRED)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

vulnlore_add_group(
  EXCLUDE transformer/finetune
  PUBLIC vulnlore::base
  PRIVATE CURL::libcurl DNNL::dnnl Eigen3::Eigen LibArchive::LibArchive OpenSSL::Crypto
    PkgConfig::pcre2 PkgConfig::utf8proc simdjson::simdjson ${lightgbm_library} ${svm_library}
    ${OpenMP_CXX_LIBRARIES} ${CMAKE_DL_LIBS})

vulnlore_set_source_options(FILES transformer/attention.cpp transformer/kernels.cpp
  OPTIONS ${vulnlore_vectorize})
# Without these options, square roots and comparisons are not vectorized.
vulnlore_set_source_options(FILES learners/perceptron.cpp OPTIONS -fno-math-errno -fno-trapping-math)

add_subdirectory(transformer/finetune)
