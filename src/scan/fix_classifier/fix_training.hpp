#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <vector>

#include "corpus/mining/fix_list.hpp"
#include "scan/fix_classifier/fix_classifier.hpp"
#include "source/forge/clones.hpp"

namespace vulnlore::fix_classifier {

struct CommitExample {
  bool is_fix = false;
  /// The explicit rules identify it without the classifier.
  bool matches_rules = false;
  Features message;
  Features message_and_diff;
};

using ProjectExamples = std::vector<CommitExample>;

/// Returns examples for `fixes`, and for a sample of other commits from the same periods. Omits
/// merges, and commits that change no source file or too many.
ProjectExamples sample_commits(const git::Repository& repository,
                               const std::set<git::ObjectId>& fixes, std::uint64_t seed);

/// Calls sample_commits() for each repository of `fixes`. Passes each fix or repository that cannot
/// be read to `on_unreadable`.
std::vector<ProjectExamples> sample_projects(
    std::span<const mining::ListedFix> fixes, const forge::CloneDirectory& clones,
    std::uint64_t seed, const std::function<void(const Error&)>& on_unreadable);

/// The rates are cross-validated by project.
struct TrainedFixClassifier {
  FixClassifier classifier;
  std::size_t project_count = 0;
  std::size_t fix_count = 0;
  std::size_t other_count = 0;
  /// The fraction of fixes that the rules identify alone, and with the classifier.
  double rule_recall = 0;
  double recall = 0;
  /// The fraction of the other commits that the classifier accepts.
  double false_positive_rate = 0;
};

/// Throws Error if too few of `projects` have both fixes and other commits.
TrainedFixClassifier train_fix_classifier(std::vector<ProjectExamples> projects);

}  // namespace vulnlore::fix_classifier
