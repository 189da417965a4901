#pragma once

// The facts that ranking needs from one file. They depend only on its contents, so they are cached
// by blob id.

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/index/terms.hpp"
#include "source/codebase/source_reader.hpp"

namespace vulnlore::index {

/// Counts of a function's syntax nodes.
struct SyntaxCounts {
  std::uint32_t token_count = 0;
  std::uint32_t branch_count = 0;
  std::uint32_t loop_count = 0;
  std::uint32_t subscript_count = 0;
  std::uint32_t arithmetic_count = 0;
};

struct FunctionSummary {
  std::string name;
  std::string scope;
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  bool is_nested = false;
  bool is_handler = false;
  syntax::UnitKind kind = syntax::UnitKind::function;
  /// The low 32 bits of `compute_signature`.
  std::uint32_t signature = 0;
  SyntaxCounts counts;
  /// Indices into the file's `Vocabulary`.
  std::vector<std::uint32_t> terms;

  [[nodiscard]] std::uint32_t get_line_count() const { return end_line - start_line + 1; }
  [[nodiscard]] bool contains(std::uint32_t first_line, std::uint32_t last_line) const {
    return start_line <= first_line && last_line <= end_line;
  }
  void fields(auto& io) {
    io(name, scope, start_line, end_line, is_nested, is_handler, kind, signature, counts, terms);
  }
};

struct FileSummary {
  /// Increment when the output of parsing or `summarize_source` changes; it is part of the cache
  /// key.
  static constexpr int format_version = 6;

  codebase::ReadResult read_result;
  Vocabulary vocabulary;
  std::vector<FunctionSummary> functions;

  void fields(auto& io) { io(read_result, vocabulary, functions); }
};

void summarize_source(const syntax::ParsedFile& source, FileSummary& summary);

}  // namespace vulnlore::index
