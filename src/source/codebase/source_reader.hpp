#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "source/codebase/codebase.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::codebase {

/// The outcome of reading and parsing one file.
struct ReadResult {
  /// Empty unless the file was skipped.
  std::string skip_reason;
  std::string language;
  std::uint32_t line_count = 0;
  /// As in `Coverage`.
  std::uint32_t function_count = 0;
  std::uint32_t top_level_count = 0;
  std::uint32_t template_count = 0;
  syntax::ParseStatus status = syntax::ParseStatus::ok;
  /// True if the file was excluded because its header marks it as generated.
  bool is_generated = false;

  void fields(auto& io) {
    io(skip_reason, language, line_count, function_count, top_level_count, template_count, status,
       is_generated);
  }
};

/// Parses `file` and fills `read_result`. Returns nullopt if the file is skipped or generated.
std::optional<syntax::ParsedFile> read_source(const Codebase& codebase, const SourceFile& file,
                                              const std::function<std::string()>& load_bytes,
                                              ReadResult& read_result);

/// Adds `read_results`, one per file of `codebase`, to the coverage from listing.
Coverage compute_coverage(const Codebase& codebase, std::span<const ReadResult> read_results);

/// Parses all files in parallel, and calls `callback` serially in path order.
Coverage for_each_source(
    const Codebase& codebase,
    const std::function<void(const SourceFile&, const syntax::ParsedFile&)>& callback);

}  // namespace vulnlore::codebase
