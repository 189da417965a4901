#pragma once

#include <string>
#include <vector>

#include "analysis/index/file_facts.hpp"
#include "analysis/index/file_summary.hpp"
#include "analysis/index/function_ref.hpp"
#include "base/storage/cache.hpp"

namespace vulnlore::index {

struct IndexedFile {
  std::string path;
  /// The blob id of the bytes that were read.
  git::ObjectId blob;
  /// `summary.vocabulary` also contains the terms of `path`.
  FileSummary summary;
  std::vector<std::uint32_t> path_terms;
};

/// The functions of a codebase, numbered from 0 in file order.
struct CodeIndex {
  /// One entry per element of `Codebase::get_files`, in the same order.
  std::vector<IndexedFile> files;
  codebase::Coverage coverage;

  [[nodiscard]] const FunctionSummary& get_function(FunctionRef function) const {
    return files[function.file_index].summary.functions[function.function_index];
  }
};

/// The cache key of the result `name` for `file` with the contents `blob`. It covers every option
/// of `codebase` that changes the result of parsing.
std::string make_file_cache_key(std::string_view name, const codebase::Codebase& codebase,
                                const codebase::SourceFile& file, const git::ObjectId& blob);

/// Summarizes each file of `codebase` and runs `analyses` on it. A file is parsed at most once, and
/// only if a result is missing from `cache`.
CodeIndex build_code_index(const codebase::Codebase& codebase, storage::Cache& cache,
                           const std::vector<FileAnalysis*>& analyses = {});

}  // namespace vulnlore::index
