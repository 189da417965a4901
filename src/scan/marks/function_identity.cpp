#include "scan/marks/function_identity.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/storage/binary.hpp"
#include "source/syntax/fingerprint.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/member_names.hpp"

namespace vulnlore::marks {
namespace {

constexpr auto identities_cache_key = "identities 5";

FileIdentities compute_identities(const syntax::ParsedFile& source) {
  FileIdentities identities{.is_parsed = true,
                            .is_incomplete = source.status >= syntax::ParseStatus::syntax_errors};
  identities.functions.reserve(source.functions.size());
  for (const auto& function : source.functions) {
    const auto token_count =
        std::ranges::count_if(source.get_nodes(function), syntax::is_code, &syntax::Node::category);
    const auto token_fingerprint = syntax::compute_fingerprint(source, function);
    identities.functions.push_back(
        {.scope = function.scope,
         .name = function.name,
         .kind = function.kind,
         .is_handler = function.is_handler,
         .start_line = function.start_line,
         .end_line = function.end_line,
         .token_count = static_cast<std::uint32_t>(token_count),
         .signature = static_cast<std::uint32_t>(syntax::compute_signature(source, function)),
         .fingerprint = token_fingerprint ^ syntax::hash_member_names(source, function),
         .token_fingerprint = token_fingerprint});
  }
  return identities;
}

}  // namespace

std::optional<syntax::ParsedFile> parse_blob_version(const codebase::Codebase& codebase,
                                                     const codebase::SourceFile& file,
                                                     const git::ObjectId& blob) {
  const auto read_verified_bytes = [&] {
    auto bytes = codebase.read_bytes(file);
    if (git::compute_blob_id(bytes) != blob) {
      throw Error(file.path, "the file changed during the scan");
    }
    return bytes;
  };
  codebase::ReadResult read_result;
  return codebase::read_source(codebase, file, read_verified_bytes, read_result);
}

IdentityTable::IdentityTable(const codebase::Codebase& codebase, storage::Cache& cache)
    : codebase_(codebase),
      cache_(cache),
      analysis_(identities_cache_key, compute_identities),
      files_(codebase.get_files().size()) {}

index::FileAnalysis* IdentityTable::prepare_analysis(std::function<bool(std::size_t)> filter) {
  analysis_.set_file_filter(std::move(filter));
  return &analysis_;
}

void IdentityTable::attach_index(const index::CodeIndex& code_index) {
  code_index_ = &code_index;
  auto results = analysis_.take_facts();
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (analysis_.applies_to(i)) files_[i] = std::move(results[i]);
  }
}

void IdentityTable::load_files(std::vector<std::size_t> files) {
  std::ranges::sort(files);
  files.erase(std::unique(files.begin(), files.end()), files.end());
  Progress progress("Computing fingerprints", files.size());
  run_in_parallel(files.size(), [&](std::size_t i) {
    get_file_identities(files[i]);
    progress.advance();
  });
}

void IdentityTable::load_all_files() {
  std::vector<std::size_t> file_indices(files_.size());
  std::ranges::iota(file_indices, 0);
  load_files(std::move(file_indices));
}

const FileIdentities& IdentityTable::get_file_identities(std::size_t file_index) {
  auto& cached = files_[file_index];
  if (cached) return *cached;
  const auto& file = codebase_.get_files()[file_index];
  if (code_index_ == nullptr) return cached.emplace(compute_blob_identities(file, file.blob));

  const auto& indexed_file = code_index_->files[file_index];
  if (indexed_file.summary.functions.empty()) {
    return cached.emplace(
        FileIdentities{.is_parsed = !indexed_file.summary.read_result.language.empty()});
  }
  cached = compute_blob_identities(file, indexed_file.blob);
  if (cached->functions.size() != indexed_file.summary.functions.size()) {
    throw Error(file.path, "the file became unreadable during the scan");
  }
  return *cached;
}

FileIdentities IdentityTable::compute_blob_identities(const codebase::SourceFile& file,
                                                      git::ObjectId blob) const {
  try {
    if (!blob) blob = git::compute_blob_id(codebase_.read_bytes(file));
  } catch (const syntax::FileSkipped&) {
    return {};
  }
  const auto key = index::make_file_cache_key(identities_cache_key, codebase_, file, blob);
  if (const auto bytes = cache_.find(key)) return storage::from_bytes<FileIdentities>(*bytes);

  const auto source = parse_blob_version(codebase_, file, blob);
  if (!source) return {};
  auto identities = compute_identities(*source);
  cache_.store(key, storage::to_bytes(identities));
  return identities;
}

}  // namespace vulnlore::marks
