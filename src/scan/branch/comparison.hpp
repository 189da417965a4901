#pragma once

// Parses the files that differ between two versions of a codebase, and matches their functions.

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "analysis/index/code_index.hpp"
#include "source/diff/function_matching.hpp"

namespace vulnlore::branch {

struct ComparedFile {
  /// Index into the codebase's files.
  std::size_t codebase_index = 0;
  std::string path;
  git::ObjectId blob;
  syntax::ParsedFile source;
  /// Index of the file's first function in ComparisonSide::functions.
  std::size_t first_function = 0;
};

struct ComparisonSide {
  std::vector<ComparedFile> files;
  std::vector<diff::MatchCandidate> functions;
  /// For each function, an index into `files`.
  std::vector<std::size_t> file_indices;
  /// Map the index of each matched function and file to its index on the other side.
  std::map<std::size_t, std::size_t> other_function;
  std::map<std::size_t, std::size_t> other_file;

  [[nodiscard]] const ComparedFile& get_file(std::size_t function) const {
    return files[file_indices[function]];
  }
  [[nodiscard]] const syntax::Function& get_syntax(std::size_t function) const {
    const auto& file = get_file(function);
    return file.source.functions[function - file.first_function];
  }
};

struct Comparison {
  ComparisonSide before;
  ComparisonSide after;
};

/// `base` must be read from a commit, and `code_index` must be the index of `current`.
Comparison compare_codebases(const codebase::Codebase& base, const codebase::Codebase& current,
                             const index::CodeIndex& code_index);

}  // namespace vulnlore::branch
