#pragma once

#include <filesystem>
#include <string>

namespace vulnlore::report {

/// Every command supports table, json, jsonl and csv; the other formats are command-specific.
enum class Format { table, json, jsonl, csv, parquet, html, markdown, sarif, osv, cve5, conll };

/// Returns the value of --format that selects `format`.
std::string get_format_name(Format format);

class RowSink;

/// The output format and destination of a result.
struct OutputOptions {
  Format format = Format::table;
  /// The output path; empty or "-" selects standard output.
  std::filesystem::path file;
  /// If not null, receives the rows instead of standard output.
  RowSink* row_sink = nullptr;
};

}  // namespace vulnlore::report
