#pragma once

// Analyses that run inside `build_code_index`, so that each file is parsed once for all of them.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/storage/binary.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::index {

/// `build_code_index` calls the per-file methods in parallel, for distinct values of `file_index`.
class FileAnalysis {
 public:
  /// `cache_key` names the analysis and its version; results are cached under it and the blob id,
  /// so they must not depend on the path. With an empty key, every file is parsed.
  explicit FileAnalysis(std::string cache_key) : cache_key_(std::move(cache_key)) {}
  FileAnalysis(const FileAnalysis&) = delete;
  FileAnalysis& operator=(const FileAnalysis&) = delete;
  virtual ~FileAnalysis() = default;

  [[nodiscard]] const std::string& get_cache_key() const { return cache_key_; }

  /// Restricts the analysis to the files for whose index `filter` returns true.
  void set_file_filter(std::function<bool(std::size_t)> filter) { filter_ = std::move(filter); }
  [[nodiscard]] bool applies_to(std::size_t file_index) const {
    return !filter_ || filter_(file_index);
  }

  virtual void set_file_count(std::size_t file_count) = 0;
  virtual void analyze_file(std::size_t file_index, const syntax::ParsedFile& source) = 0;
  [[nodiscard]] virtual std::string encode_result(std::size_t file_index) const = 0;
  virtual void decode_result(std::size_t file_index, std::string_view bytes) = 0;

 private:
  std::string cache_key_;
  std::function<bool(std::size_t)> filter_;
};

/// One `Facts` value per file; default-constructed for a file that was not parsed. `Facts` must be
/// serializable by `storage::to_bytes`.
template <class Facts>
class FileFacts final : public FileAnalysis {
 public:
  using Extractor = std::function<Facts(const syntax::ParsedFile&)>;

  FileFacts(std::string cache_key, Extractor extract_facts)
      : FileAnalysis(std::move(cache_key)), extract_facts_(std::move(extract_facts)) {}

  const Facts& operator[](std::size_t file_index) const { return facts_[file_index]; }
  std::vector<Facts> take_facts() { return std::move(facts_); }

  void set_file_count(std::size_t file_count) override {
    facts_.clear();
    facts_.resize(file_count);
  }
  void analyze_file(std::size_t file_index, const syntax::ParsedFile& source) override {
    facts_[file_index] = extract_facts_(source);
  }
  [[nodiscard]] std::string encode_result(std::size_t file_index) const override {
    return storage::to_bytes(facts_[file_index]);
  }
  void decode_result(std::size_t file_index, std::string_view bytes) override {
    facts_[file_index] = storage::from_bytes<Facts>(bytes);
  }

 private:
  Extractor extract_facts_;
  std::vector<Facts> facts_;
};

}  // namespace vulnlore::index
