#include "analysis/index/code_index.hpp"

#include <fmt/format.h>

#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/storage/binary.hpp"
#include "source/syntax/limits.hpp"

namespace vulnlore::index {
namespace {

/// Computes the summary and the analyses of one file, or loads them from the cache.
class FileIndexer {
 public:
  FileIndexer(const codebase::Codebase& codebase, storage::Cache& cache, std::size_t file_index,
              IndexedFile& indexed_file)
      : codebase_(codebase),
        cache_(cache),
        file_index_(file_index),
        file_(codebase.get_files()[file_index]),
        indexed_file_(indexed_file) {}

  void index_file(const std::vector<FileAnalysis*>& analyses) {
    for (auto* analysis : analyses) {
      if (analysis->applies_to(file_index_)) pending_.push_back(analysis);
    }
    indexed_file_.blob = file_.blob;
    if (file_.blob && load_from_cache()) return;
    std::string bytes;
    try {
      bytes = codebase_.read_bytes(file_);
    } catch (const syntax::FileSkipped& reason) {
      indexed_file_.summary = {.read_result = {.skip_reason = reason.what()}};
      return;
    }
    // The key uses the recomputed blob id, so that a repository with forged object ids cannot
    // poison the cache.
    indexed_file_.blob = git::compute_blob_id(bytes);
    if (!file_.blob && load_from_cache()) return;
    parse_file(std::move(bytes));
  }

 private:
  [[nodiscard]] std::string make_cache_key(std::string_view name) const {
    return make_file_cache_key(name, codebase_, file_, indexed_file_.blob);
  }

  /// Loads the cached summary and analysis results. Returns true if the file needs no parsing.
  bool load_from_cache() {
    const auto summary_bytes = cache_.find(make_cache_key("summary"));
    if (!summary_bytes) return false;
    indexed_file_.summary = storage::from_bytes<FileSummary>(*summary_bytes);
    has_summary_ = true;
    if (indexed_file_.summary.read_result.language.empty()) return true;
    std::erase_if(pending_, [&](FileAnalysis* analysis) {
      if (analysis->get_cache_key().empty()) return false;
      const auto bytes = cache_.find(make_cache_key(analysis->get_cache_key()));
      if (bytes) analysis->decode_result(file_index_, *bytes);
      return bytes.has_value();
    });
    return pending_.empty();
  }

  void parse_file(std::string bytes) {
    auto& summary = indexed_file_.summary;
    const auto source = codebase::read_source(
        codebase_, file_, [&] { return std::move(bytes); }, summary.read_result);
    if (!has_summary_) {
      if (source) summarize_source(*source, summary);
      cache_.store(make_cache_key("summary"), storage::to_bytes(summary));
    }
    if (!source) return;
    for (auto* analysis : pending_) {
      analysis->analyze_file(file_index_, *source);
      if (analysis->get_cache_key().empty()) continue;
      cache_.store(make_cache_key(analysis->get_cache_key()), analysis->encode_result(file_index_));
    }
  }

  const codebase::Codebase& codebase_;
  storage::Cache& cache_;
  std::size_t file_index_;
  const codebase::SourceFile& file_;
  IndexedFile& indexed_file_;
  /// The analyses that have no result for this file yet.
  std::vector<FileAnalysis*> pending_;
  bool has_summary_ = false;
};

}  // namespace

std::string make_file_cache_key(std::string_view name, const codebase::Codebase& codebase,
                                const codebase::SourceFile& file, const git::ObjectId& blob) {
  return fmt::format("{} {} {} {:d} {:d} {:d} {}", name, FileSummary::format_version,
                     file.language->extensions, codebase.uses_default_excludes(),
                     codebase.may_be_generated(file, blob),
                     codebase.get_units() == syntax::Units::all, blob.to_hex());
}

CodeIndex build_code_index(const codebase::Codebase& codebase, storage::Cache& cache,
                           const std::vector<FileAnalysis*>& analyses) {
  const auto& files = codebase.get_files();
  CodeIndex code_index{.files = std::vector<IndexedFile>(files.size())};
  for (auto* analysis : analyses) analysis->set_file_count(files.size());
  std::vector<codebase::ReadResult> read_results(files.size());
  Progress progress("Reading files", files.size());
  run_in_parallel(files.size(), [&](std::size_t i) {
    auto& indexed_file = code_index.files[i];
    indexed_file.path = files[i].path;
    FileIndexer(codebase, cache, i, indexed_file).index_file(analyses);
    indexed_file.path_terms =
        TermCollector(indexed_file.summary.vocabulary).collect_path_terms(indexed_file.path);
    read_results[i] = indexed_file.summary.read_result;
    progress.advance();
  });
  cache.flush();
  code_index.coverage = codebase::compute_coverage(codebase, read_results);
  return code_index;
}

}  // namespace vulnlore::index
