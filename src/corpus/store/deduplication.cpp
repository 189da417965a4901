#include "corpus/store/deduplication.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/execution_context.hpp"
#include "base/hash.hpp"

namespace vulnlore::store {
namespace {

using HashSet = std::unordered_set<std::uint64_t>;

std::uint64_t hash_content(const diff::FunctionSample& sample) {
  return hash_bytes(sample.name, sample.fingerprint);
}

/// Returns a hash that is equal for all versions of a function in `repository`.
std::uint64_t hash_location(const diff::FunctionSample& sample, std::int64_t repository) {
  const auto seed = sample.signature + static_cast<std::uint64_t>(repository);
  return hash_bytes(sample.path, hash_bytes(sample.scope, hash_bytes(sample.name, seed)));
}

/// Computes the drop reason of each function; the reason is empty for a retained function.
class Deduplicator {
 public:
  explicit Deduplicator(const std::map<std::int64_t, std::vector<StoredFix>>& fixes_by_repository) {
    std::vector<std::pair<const StoredFix*, std::int64_t>> by_date;
    for (const auto& [repository, fixes] : fixes_by_repository) {
      for (const auto& fix : fixes) {
        by_date.emplace_back(&fix, repository);
        for (const auto& [before, after] : fix.pairs) {
          positives_.insert(hash_content(before));
          fixed_locations_.insert(
              {hash_location(before, repository), hash_location(after, repository)});
        }
      }
    }
    std::ranges::sort(by_date, {}, [](const auto& entry) {
      return std::tie(entry.first->time, entry.first->commit, entry.second);
    });
    for (const auto& [fix, repository] : by_date) deduplicate_pairs(*fix);
  }

  std::string_view get_drop_reason(const StoredFunction& function, std::int64_t repository) {
    if (function.role != diff::SampleRole::easy) {
      const auto& [positive, hard] = pair_reasons_.at({function.fix, function.pair});
      return function.role == diff::SampleRole::positive ? positive : hard;
    }
    const auto key = hash_content(function.sample);
    if (fixed_locations_.contains(hash_location(function.sample, repository))) {
      return "easy negatives that a fix once changed";
    }
    if (positives_.contains(key)) return "easy negatives in conflict with a positive";
    return seen_.insert(key).second ? "" : "easy negatives that are duplicates";
  }

 private:
  void deduplicate_pairs(const StoredFix& fix) {
    for (std::size_t pair = 0; pair < fix.pairs.size(); ++pair) {
      const auto before = hash_content(fix.pairs[pair].before);
      const auto after = hash_content(fix.pairs[pair].after);
      auto& [positive, hard] = pair_reasons_[{fix.id, pair}];
      if (first_fixes_.try_emplace({before, after}, fix.id).first->second != fix.id) {
        positive = "positives that are back-ports of another fix";
        hard = "hard negatives that are back-ports of another fix";
        continue;
      }
      if (!seen_.insert(before).second) positive = "positives that are duplicates";
      if (positives_.contains(after)) {
        hard = "hard negatives in conflict with a positive (fixed again)";
      } else if (!seen_.insert(after).second) {
        hard = "hard negatives that are duplicates";
      }
    }
  }

  HashSet positives_;
  HashSet fixed_locations_;
  HashSet seen_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::int64_t> first_fixes_;
  std::map<std::pair<std::int64_t, std::size_t>, std::pair<std::string_view, std::string_view>>
      pair_reasons_;
};

}  // namespace

std::string CorpusRow::get_split() const {
  return fix != nullptr ? fmt::to_string(fmt::join(fix->splits, ";")) : repository.split;
}

std::map<std::string, std::size_t> for_each_corpus_row(
    storage::Database& database, TextMode text_mode,
    const std::function<void(const CorpusRow&)>& visit) {
  std::map<std::string, std::size_t> drop_counts;
  database.run_read_transaction([&] {
    const auto repositories = read_repositories(database);
    std::map<std::int64_t, std::vector<StoredFix>> fixes;
    std::unordered_map<std::int64_t, const StoredFix*> fix_by_id = {{0, nullptr}};
    for (const auto& repository : repositories) {
      fixes[repository.id] = read_fixes(database, repository.id, TextMode::excluded);
      for (const auto& fix : fixes[repository.id]) fix_by_id[fix.id] = &fix;
    }

    Deduplicator deduplicator(fixes);
    for (const auto& repository : repositories) {
      for_each_function(database, repository.id, text_mode, [&](const StoredFunction& function) {
        throw_if_cancelled();
        const auto reason = deduplicator.get_drop_reason(function, repository.id);
        if (reason.empty()) {
          visit({repository, fix_by_id.at(function.fix), function});
        } else {
          ++drop_counts[std::string(reason)];
        }
      });
    }
  });
  return drop_counts;
}

}  // namespace vulnlore::store
