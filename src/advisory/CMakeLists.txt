find_package(LibArchive REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

vulnlore_add_group(
  PUBLIC vulnlore::base vulnlore::ml vulnlore::source vulnlore::analysis
  PRIVATE LibArchive::LibArchive PkgConfig::utf8proc)
