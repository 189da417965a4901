#pragma once

#include "advisory/locate/locator.hpp"
#include "app/commands/advisories.hpp"
#include "source/diff/changed_functions.hpp"
#include "source/forge/clones.hpp"

namespace vulnlore::commands {

struct LocateOptions {
  std::filesystem::path repository;
  AdvisoryInput input;
  /// The weights file; empty selects the bundled weights.
  std::filesystem::path weights;
  std::size_t max_candidates = 10;
  double min_confidence = 0;
  /// If true, deduplicates a merge commit and a commit that it merged, as fix lists require.
  bool removes_duplicate_merges = false;
  bool no_cache = false;
};

/// Commit metadata and changed functions of one fix candidate.
struct FixDetails {
  /// The candidate's commits: the fix, followed by its cherry-picks.
  std::vector<git::Commit> commits;
  /// The changed functions in their pre-commit state.
  std::vector<diff::FunctionSample> functions;
  std::vector<std::string> releases;
};

struct LocatedAdvisory {
  const record::Advisory& advisory;
  locate::LocateResult result;
  /// Parallel to `result.candidates`.
  std::vector<FixDetails> details;
  /// The work tree, or the git directory of a bare repository.
  std::filesystem::path repository;
};

struct LocateSummary {
  std::size_t advisory_count = 0;
  /// The number of advisories whose best candidate reaches `locate::confidence_threshold`.
  std::size_t located_count = 0;
  std::size_t commit_count = 0;
};

Result<LocateSummary> locate_fixes(const LocateOptions& options,
                                   const std::function<void(const LocatedAdvisory&)>& on_advisory);

struct TrainLocatorOptions {
  std::vector<std::filesystem::path> cases;
  forge::CloneDirectory clones;
  bool no_cache = false;
  std::uint64_t seed = 0;
  std::filesystem::path output;
};

struct LocatorTrainingSummary {
  std::size_t advisory_count = 0;
  std::size_t project_count = 0;
  /// Fractions of held-out advisories whose fix ranks first, and among the first ten.
  double top_one_rate = 0;
  double top_ten_rate = 0;
};

/// Saves the weights to `options.output`.
Result<LocatorTrainingSummary> train_locator(const TrainLocatorOptions& options);

}  // namespace vulnlore::commands
