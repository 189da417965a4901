#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "analysis/index/code_index.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::marks {

/// The fields that distinguish a unit from other units and from its other versions.
struct FunctionIdentity {
  std::string scope;
  std::string name;
  syntax::UnitKind kind = syntax::UnitKind::function;
  bool is_handler = false;
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  std::uint32_t token_count = 0;
  std::uint32_t signature = 0;
  /// `token_fingerprint` combined with the member names. New marks store this value, so a change to
  /// either algorithm invalidates marks.
  std::uint64_t fingerprint = 0;
  /// The result of `syntax::compute_fingerprint`, which the marks of release 0.1 store.
  std::uint64_t token_fingerprint = 0;

  void fields(auto& io) {
    io(scope, name, kind, is_handler, start_line, end_line, token_count, signature, fingerprint,
       token_fingerprint);
  }
};

struct FileIdentities {
  /// False if the file is unreadable, binary, too large, minified or excluded as generated.
  bool is_parsed = false;
  /// True if syntax errors may have hidden a function.
  bool is_incomplete = false;
  std::vector<FunctionIdentity> functions;

  void fields(auto& io) { io(is_parsed, is_incomplete, functions); }
};

/// Parses `file`. Throws if its content no longer hashes to `blob`.
std::optional<syntax::ParsedFile> parse_blob_version(const codebase::Codebase& codebase,
                                                     const codebase::SourceFile& file,
                                                     const git::ObjectId& blob);

/// The identities of the units of a codebase. A file's identities are computed on first use, unless
/// `attach_index` supplied the file.
class IdentityTable {
 public:
  IdentityTable(const codebase::Codebase& codebase, storage::Cache& cache);

  [[nodiscard]] const codebase::Codebase& get_codebase() const { return codebase_; }

  /// Returns an analysis for `build_code_index` that covers each file with `filter(file_index)`.
  /// Pass the resulting index to `attach_index`.
  index::FileAnalysis* prepare_analysis(std::function<bool(std::size_t)> filter);
  /// Takes the results of the analysis. Later parses must match the blobs of `code_index`.
  void attach_index(const index::CodeIndex& code_index);

  /// Computes the identities for the file indices in `files`, in parallel.
  void load_files(std::vector<std::size_t> files);
  void load_all_files();
  const FileIdentities& get_file_identities(std::size_t file_index);
  const FunctionIdentity& get_identity(index::FunctionRef function_ref) {
    return get_file_identities(function_ref.file_index).functions[function_ref.function_index];
  }

  /// Computes the identities for the version `blob` of `file`.
  [[nodiscard]] FileIdentities compute_blob_identities(const codebase::SourceFile& file,
                                                       git::ObjectId blob) const;

 private:
  const codebase::Codebase& codebase_;
  storage::Cache& cache_;
  index::FileFacts<FileIdentities> analysis_;
  const index::CodeIndex* code_index_ = nullptr;
  std::vector<std::optional<FileIdentities>> files_;
};

}  // namespace vulnlore::marks
