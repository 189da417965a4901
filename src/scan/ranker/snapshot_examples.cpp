#include "scan/ranker/snapshot_examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/history/source_history.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"
#include "corpus/mining/fix_sources.hpp"
#include "corpus/store/reader.hpp"
#include "corpus/store/schema.hpp"
#include "source/forge/clones.hpp"

namespace vulnlore::ranker {
namespace {

constexpr std::size_t max_snapshots_per_project = 4;
/// Snapshots less than 18 months apart share most of their functions and fixes.
constexpr Timestamp min_snapshot_gap = 3 * seconds_per_year / 2;

using FixWeights = std::map<git::ObjectId, float>;

/// Weights a fix that changes n functions by n^-0.75, since few of the n are vulnerable. Halves the
/// weight of a fix identified only by its commit message.
FixWeights compute_fix_weights(std::span<const store::StoredFix> fixes, const std::string& split) {
  FixWeights fix_weights;
  for (const auto& fix : fixes) {
    const auto function_count = std::ranges::count_if(
        fix.pairs, [](const auto& pair) { return pair.before.is_function(); });
    if (function_count == 0 || !(split.empty() || fix.splits.contains(split))) continue;
    const bool is_message_only =
        fix.sources.size() == 1 && *fix.sources.begin() == mining::message_source;
    fix_weights[fix.commit] =
        (is_message_only ? 0.5F : 1) * std::pow(static_cast<float>(function_count), -0.75F);
  }
  return fix_weights;
}

/// Selects the snapshots with the highest total fix weight, at least `min_snapshot_gap` apart.
std::vector<store::Snapshot> select_snapshots(std::vector<store::Snapshot> candidates,
                                              const FixWeights& fix_weights) {
  for (auto& snapshot : candidates) {
    std::erase_if(snapshot.fixed_later, [&](const auto& fixed) {
      return !fix_weights.contains(fixed.fix) ||
             diff::get_unit_kind(fixed.name) != syntax::UnitKind::function;
    });
  }
  const auto get_sort_key = [&](const store::Snapshot& snapshot) {
    float sum = 0;
    for (const auto& fixed : snapshot.fixed_later) sum += fix_weights.at(fixed.fix);
    return std::pair(sum, snapshot.as_of);
  };
  std::ranges::sort(candidates, std::greater(), get_sort_key);
  std::vector<store::Snapshot> selected;
  for (auto& snapshot : candidates) {
    const auto is_near = [&](const auto& other) {
      return std::abs(other.as_of - snapshot.as_of) < min_snapshot_gap;
    };
    if (snapshot.fixed_later.empty() || selected.size() == max_snapshots_per_project) break;
    if (std::ranges::none_of(selected, is_near)) selected.push_back(std::move(snapshot));
  }
  std::ranges::sort(selected, std::greater(), &store::Snapshot::as_of);
  return selected;
}

void label_functions(SnapshotExample& example, const index::CodeIndex& code_index,
                     const store::Snapshot& snapshot, const FixWeights& fix_weights) {
  std::multimap<std::string_view, const store::FixedLater*> by_path;
  for (const auto& fixed : snapshot.fixed_later) by_path.emplace(fixed.path, &fixed);
  const auto& function_refs = example.features.function_refs;
  for (std::uint32_t i = 0; i < function_refs.size(); ++i) {
    const auto& file = code_index.files[function_refs[i].file_index];
    const auto& function = file.summary.functions[function_refs[i].function_index];
    example.languages.push_back(syntax::find_language_by_id(file.summary.read_result.language));
    if (function.is_nested) continue;
    example.outermost.push_back(i);
    for (auto [entry, end] = by_path.equal_range(file.path); entry != end; ++entry) {
      const auto& fixed = *entry->second;
      if (!function.contains(fixed.start_line, fixed.end_line)) continue;
      example.fixed[i] = std::max(example.fixed[i], fix_weights.at(fixed.fix));
    }
  }
}

void add_project(const store::StoredRepository& project, const git::Repository& repository,
                 std::span<const store::Snapshot> snapshots, const FixWeights& fix_weights,
                 storage::Cache& cache, std::vector<SnapshotExample>& examples) {
  auto history = history::open_source_history(repository, cache);
  for (const auto& snapshot : snapshots) {
    const auto codebase = codebase::Codebase::open_commit(repository, snapshot.commit, {});
    const auto code_index = index::build_code_index(codebase, cache);
    const auto change_history = features::trace_history(codebase, code_index, history, {}).history;
    SnapshotExample example{.project = project.name,
                            .project_fix_count = fix_weights.size(),
                            .as_of = snapshot.as_of,
                            .commit = snapshot.commit,
                            .features = features::compute_features(
                                code_index, change_history ? &*change_history : nullptr)};
    label_functions(example, code_index, snapshot, fix_weights);
    if (!example.fixed.empty()) examples.push_back(std::move(example));
  }
  history.save_to_cache();
  cache.flush();
}

}  // namespace

std::string_view SnapshotExample::get_main_family() const {
  std::map<std::string_view, int> counts;
  for (const auto& [function, label_weight] : fixed) ++counts[languages[function]->family];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

LoadedSnapshots load_snapshot_examples(const SnapshotSource& source, storage::Cache& cache) {
  auto database = store::open_corpus(source.corpus, storage::Database::Access::open_existing);
  const forge::CloneDirectory clones{.directory = source.repos};
  const auto projects = store::read_repositories(database);
  LoadedSnapshots loaded;
  Progress progress("Reading projects", projects.size());
  for (const auto& project : projects) {
    const auto fixes = store::read_fixes(database, project.id, store::TextMode::excluded);
    const auto fix_weights = compute_fix_weights(fixes, to_lower(source.split));
    const auto snapshots =
        select_snapshots(store::read_snapshots(database, project.id), fix_weights);
    progress.advance();
    if (snapshots.empty()) continue;
    try {
      const auto clone = source.repos.empty() ? std::nullopt : clones.find_clone(project.name);
      const auto repository = git::Repository::open(clone.value_or(project.directory));
      add_project(project, repository, snapshots, fix_weights, cache, loaded.examples);
    } catch (const Error& error) {
      log_warning(
          fmt::format("{}: {} (--repos sets the clone directory)", project.name, error.what()));
      ++loaded.unreadable_count;
    }
  }
  if (loaded.examples.empty()) {
    const auto split_clause =
        source.split.empty() ? "" : fmt::format(" in split '{}'", source.split);
    throw Error(
        source.corpus,
        fmt::format(
            "no readable snapshot with a later fix{} (mine --pairs-only stores no snapshots)",
            split_clause));
  }
  return loaded;
}

}  // namespace vulnlore::ranker
