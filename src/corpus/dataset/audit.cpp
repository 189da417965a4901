#include "corpus/dataset/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "corpus/dataset/row_deduplication.hpp"
#include "corpus/dataset/sampling.hpp"

namespace vulnlore::dataset {
namespace {

/// Detects items that occur in more than one split.
class LeakageDetector {
 public:
  /// `splits` is a ";"-separated list. `format_item_name` is called for the first leaked item only.
  void record_item(std::uint64_t item_hash, std::string_view splits, auto format_item_name) {
    for (const auto split_name : split_text(splits, ';')) {
      if (split_name.empty()) continue;
      const auto split_hash = hash_bytes(split_name);
      if (first_split_by_item_.try_emplace(item_hash, split_hash).first->second == split_hash)
        continue;
      if (leaked_items_.empty()) example_ = format_item_name();
      leaked_items_.insert(item_hash);
    }
  }

  [[nodiscard]] AuditFinding make_finding(const std::string& basis,
                                          std::string_view item_kind) const {
    return {"leakage", basis, fmt::format("{} in more than one split", item_kind),
            leaked_items_.size(), example_};
  }

 private:
  std::unordered_map<std::uint64_t, std::uint64_t> first_split_by_item_;
  std::unordered_set<std::uint64_t> leaked_items_;
  std::string example_;
};

std::string format_function_location(storage::Database& corpus, std::int64_t function_id) {
  std::string location;
  corpus.for_each_row(
      "SELECT format('%s %s:%d %s', repositories.name, path, start_line, functions.name) "
      "FROM functions JOIN repositories ON repository = repositories.id WHERE functions.id = ?",
      [&](const storage::DatabaseRow& row) { location = row.get_text(0); }, function_id);
  return location;
}

struct StoredFunctions {
  std::vector<Example> examples;
  std::vector<std::uint64_t> fingerprints;
  std::vector<std::string> splits;
  std::vector<AuditFinding> findings;
};

/// Reads every stored function, including those that deduplication would drop.
StoredFunctions read_stored_functions(storage::Database& corpus, const ExampleFilter& filter) {
  StoredFunctions result;
  LeakageDetector projects;
  LeakageDetector commits;
  LeakageDetector advisories;
  for (const auto& repository : store::read_repositories(corpus)) {
    const auto fixes = store::read_fixes(corpus, repository.id, store::TextMode::excluded);
    std::unordered_map<std::int64_t, const store::StoredFix*> fixes_by_id = {{0, nullptr}};
    for (const auto& fix : fixes) {
      fixes_by_id[fix.id] = &fix;
      for (const auto& split_name : fix.splits) {
        projects.record_item(repository.id, split_name, [&] { return repository.name; });
        commits.record_item(hash_bytes(fix.commit.to_hex(), fix.commit ? 0 : fix.id), split_name,
                            [&] { return fix.commit.to_hex(); });
        for (const auto& id : fix.advisories)
          advisories.record_item(hash_bytes(id), split_name, [&] { return id; });
      }
    }
    store::for_each_function(
        corpus, repository.id, store::TextMode::excluded, [&](const auto& function) {
          const store::CorpusRow row{repository, fixes_by_id[function.fix], function};
          if (!filter.matches_row(row)) return;
          result.examples.push_back(make_example(row));
          result.fingerprints.push_back(
              hash_bytes(function.sample.name, function.sample.fingerprint));
          result.splits.push_back(row.get_split());
        });
  }
  result.findings = {projects.make_finding("listed splits", "projects"),
                     commits.make_finding("listed splits", "commits"),
                     advisories.make_finding("listed splits", "advisories")};
  return result;
}

std::string get_finding_kind(RowStatus status) {
  if (status == RowStatus::kept) return "kept";
  if (status == RowStatus::unparsed) return "unparsed";
  return status == RowStatus::duplicate ? "duplicates" : "conflicts";
}

void add_duplicate_findings(storage::Database& corpus, const std::string& basis,
                            std::span<const Example> examples,
                            std::span<const std::uint64_t> identities,
                            std::span<const std::string> splits,
                            std::vector<AuditFinding>& findings) {
  const auto statuses = compute_row_statuses(examples, identities);
  std::map<std::pair<RowStatus, diff::SampleRole>, AuditFinding> findings_by_key;
  for (const auto role :
       {diff::SampleRole::positive, diff::SampleRole::hard, diff::SampleRole::easy}) {
    findings_by_key[{RowStatus::kept, role}];
    findings_by_key[{RowStatus::duplicate, role}];
    if (role != diff::SampleRole::positive) findings_by_key[{RowStatus::conflict, role}];
  }
  LeakageDetector functions;
  for (std::size_t row = 0; row < examples.size(); ++row) {
    const auto format_location = [&] { return format_function_location(corpus, examples[row].id); };
    auto& finding = findings_by_key[{statuses[row], examples[row].role}];
    if (finding.count++ == 0 && statuses[row] != RowStatus::kept)
      finding.example = format_location();
    if (identities[row] != 0) functions.record_item(identities[row], splits[row], format_location);
  }
  for (const auto& [key, finding] : findings_by_key) {
    const auto [status, role] = key;
    findings.push_back({get_finding_kind(status), basis,
                        fmt::format("{}: {}", diff::get_name(role), describe_row_status(status)),
                        finding.count, finding.example});
  }
  findings.push_back(functions.make_finding(basis, "functions"));
}

/// Counts held-out functions whose other version, a near duplicate with the opposite label, is in
/// the training set.
void add_pair_leakage_findings(std::span<const Example> examples, std::uint64_t seed,
                               std::vector<AuditFinding>& findings) {
  auto rows = make_row_indices(examples);
  std::erase_if(rows, [&](auto row) { return examples[row].role == diff::SampleRole::easy; });
  for (const auto& [name, split_method] : split_method_names) {
    AuditFinding finding{"leakage", "85:15 split: " + name};
    try {
      const auto [training, test] = split_holdout(examples, rows, split_method, seed);
      std::unordered_set<std::uint64_t> training_pairs;
      for (const auto row : training) training_pairs.insert(examples[row].get_pair_key());
      finding.description = fmt::format("of {}, with the other version in training",
                                        format_count(test.size(), "held-out version"));
      finding.count = std::ranges::count_if(
          test, [&](auto row) { return training_pairs.contains(examples[row].get_pair_key()); });
    } catch (const Error&) {
      continue;  // `split_method` is not applicable to this corpus.
    }
    findings.push_back(finding);
  }
}

}  // namespace

std::vector<AuditFinding> audit_corpus(storage::Database& corpus, const ExampleFilter& filter,
                                       storage::Cache& cache, std::uint64_t seed) {
  auto stored = read_stored_functions(corpus, filter);
  auto findings = std::move(stored.findings);
  add_duplicate_findings(corpus, "tokens", stored.examples, stored.fingerprints, stored.splits,
                         findings);

  std::vector<Example> deduplicated;
  std::vector<std::string> splits;
  store::for_each_corpus_row(corpus, store::TextMode::excluded, [&](const store::CorpusRow& row) {
    if (!filter.matches_row(row)) return;
    deduplicated.push_back(make_example(row));
    splits.push_back(row.get_split());
  });
  const FeatureStore features(corpus, std::move(deduplicated), cache);
  for (const auto& [name, representation] : representation_names) {
    add_duplicate_findings(corpus, name, features.get_examples(),
                           compute_identities(features, representation), splits, findings);
  }
  add_pair_leakage_findings(features.get_examples(), seed, findings);
  return findings;
}

}  // namespace vulnlore::dataset
