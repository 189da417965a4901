#include "scan/fix_classifier/fix_training.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "analysis/history/fix_blame.hpp"
#include "base/error.hpp"
#include "base/logging.hpp"
#include "ml/learners/logistic.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::fix_classifier {
namespace {

constexpr std::size_t fold_count = 5;
constexpr std::size_t negatives_per_project = 300;
/// Negatives are ancestors of a fix, so that the style of a period does not predict the label.
constexpr std::size_t max_ancestor_distance = 200;
/// A project with more fixes has the total weight of this many.
constexpr double max_project_weight = 25;
/// Features that occur in fewer projects are dropped as project-specific.
constexpr std::size_t min_feature_projects = 4;
constexpr double l2_penalty = 4;
/// The fraction of negatives that each stage accepts.
constexpr double message_acceptance_rate = 0.16;
constexpr double diff_acceptance_rate = 0.3;

std::optional<CommitExample> make_example(const git::Repository& repository, git::TreeReader& trees,
                                          const git::ObjectId& id, bool is_fix) try {
  const auto commit = repository.read_commit(id);
  if (commit.parents.size() != 1) return std::nullopt;
  auto changes = diff::list_changes(repository, trees, commit);
  std::erase_if(changes, [](const auto& change) { return !diff::is_non_test_source(change.path); });
  if (changes.empty() || changes.size() > history::max_fix_files) return std::nullopt;
  const auto terms = history::match_security_terms(commit.message);
  const bool matches_rules = terms.is_security_fix(
      std::ranges::any_of(changes, history::is_c_source, &git::FileChange::path));
  // An unlisted commit that the rules identify is probably a fix too.
  if (terms.is_ordinary || (matches_rules && !is_fix)) return std::nullopt;
  CommitExample example{is_fix, matches_rules, extract_message_features(terms)};
  example.message_and_diff = example.message;
  add_diff_features(diff::diff_files(repository, changes), example.message_and_diff);
  return example;
} catch (const Error&) {
  return std::nullopt;  // A partial clone is missing a blob.
}

/// Collects the commits on one random path from each fix toward the root.
std::set<git::ObjectId> collect_ancestors(const git::Repository& repository,
                                          const std::set<git::ObjectId>& fixes,
                                          stats::Random& random) {
  std::set<git::ObjectId> ancestors;
  for (auto id : fixes) {
    for (std::size_t distance = 0; distance < max_ancestor_distance; ++distance) {
      const auto parents = repository.read_commit(id).parents;
      if (parents.empty()) break;
      id = parents[random.draw_index(parents.size())];
      if (!fixes.contains(id)) ancestors.insert(id);
    }
  }
  return ancestors;
}

std::set<git::ObjectId> resolve_fixes(const git::Repository& repository,
                                      std::span<const mining::ListedFix* const> fixes,
                                      const forge::CloneDirectory& clones,
                                      const std::function<void(const Error&)>& on_unreadable) {
  std::set<git::ObjectId> commits;
  for (const auto* fix : fixes) {
    try {
      commits.insert(clones.resolve_or_fetch_commit(repository, *fix->origin, fix->commit));
    } catch (const Error& error) {
      on_unreadable(Error(fmt::format("{}: {}", fix->location, error.what())));
    }
  }
  return commits;
}

double compute_fix_weight(const ProjectExamples& project) {
  const auto count = std::ranges::count(project, true, &CommitExample::is_fix);
  return std::min(1.0, max_project_weight / static_cast<double>(count));
}

using FeatureSet = Features CommitExample::*;

/// Fits on the projects outside `held_out_fold`.
Stage fit_stage(std::span<const ProjectExamples> projects, FeatureSet feature_set,
                std::size_t held_out_fold) {
  std::vector<const ProjectExamples*> training;
  std::map<std::uint32_t, std::size_t> project_counts;
  for (std::size_t i = 0; i < projects.size(); ++i) {
    if (i % fold_count == held_out_fold) continue;
    training.push_back(&projects[i]);
    std::set<std::uint32_t> hashes;
    for (const auto& example : projects[i]) {
      for (const auto& feature : example.*feature_set) hashes.insert(feature.first);
    }
    for (const auto hash : hashes) ++project_counts[hash];
  }
  Stage stage;
  for (const auto& [hash, count] : project_counts) {
    if (count >= min_feature_projects) stage.vocabulary.push_back(hash);
  }
  learners::SparseMatrix rows(stage.vocabulary.size());
  learners::Targets targets;
  for (const auto* project : training) {
    const auto fix_weight = static_cast<float>(compute_fix_weight(*project));
    for (const auto& example : *project) {
      rows.add_row(stage.encode_row(example.*feature_set));
      targets.add_target(example.is_fix, example.is_fix ? fix_weight : 1);
    }
  }
  stage.model = learners::fit_logistic(rows, targets, l2_penalty);
  return stage;
}

/// Returns the stage fitted on all projects, followed by one per fold. All have the threshold at
/// which `acceptance_rate` of the held-out negatives are accepted.
std::vector<Stage> cross_fit_stage(std::span<const ProjectExamples> projects,
                                   FeatureSet feature_set, double acceptance_rate) {
  std::vector<Stage> stages = {fit_stage(projects, feature_set, fold_count)};
  for (std::size_t fold = 0; fold < fold_count; ++fold) {
    stages.push_back(fit_stage(projects, feature_set, fold));
  }
  std::vector<float> margins;
  for (std::size_t i = 0; i < projects.size(); ++i) {
    const auto& stage = stages[1 + (i % fold_count)];
    for (const auto& example : projects[i]) {
      if (!example.is_fix) margins.push_back(stage.compute_margin(example.*feature_set));
    }
  }
  std::ranges::sort(margins, std::greater());
  const auto rank = static_cast<std::size_t>(acceptance_rate * static_cast<double>(margins.size()));
  for (auto& stage : stages) stage.threshold = margins[rank];
  return stages;
}

}  // namespace

ProjectExamples sample_commits(const git::Repository& repository,
                               const std::set<git::ObjectId>& fixes, std::uint64_t seed) {
  git::TreeReader trees(repository);
  ProjectExamples examples;
  for (const auto& id : fixes) {
    if (auto example = make_example(repository, trees, id, true)) {
      examples.push_back(std::move(*example));
    }
  }
  stats::Random random(seed);
  std::vector ancestors(std::from_range, collect_ancestors(repository, fixes, random));
  random.shuffle_items(ancestors);
  const auto max_size = examples.size() + negatives_per_project;
  for (const auto& id : ancestors) {
    if (examples.size() == max_size) break;
    if (auto example = make_example(repository, trees, id, false)) {
      examples.push_back(std::move(*example));
    }
  }
  return examples;
}

std::vector<ProjectExamples> sample_projects(
    std::span<const mining::ListedFix> fixes, const forge::CloneDirectory& clones,
    std::uint64_t seed, const std::function<void(const Error&)>& on_unreadable) {
  std::map<std::string, std::vector<const mining::ListedFix*>> by_repository;
  for (const auto& fix : fixes) {
    if (fix.origin) {
      by_repository[fix.origin->name].push_back(&fix);
    } else {
      on_unreadable(Error(fmt::format("{}: the fix has no repository", fix.location)));
    }
  }
  std::vector<ProjectExamples> projects;
  Progress progress("Reading projects", by_repository.size());
  for (const auto& [name, listed] : by_repository) {
    try {
      const auto repository = git::Repository::open(clones.find_or_clone(*listed[0]->origin));
      projects.push_back(sample_commits(
          repository, resolve_fixes(repository, listed, clones, on_unreadable), seed));
    } catch (const Error& error) {
      on_unreadable(error);
    }
    progress.advance();
  }
  return projects;
}

TrainedFixClassifier train_fix_classifier(std::vector<ProjectExamples> projects) {
  std::erase_if(projects, [](const ProjectExamples& project) {
    return !std::ranges::contains(project, true, &CommitExample::is_fix) ||
           !std::ranges::contains(project, false, &CommitExample::is_fix);
  });
  if (projects.size() < fold_count) {
    throw Error(fmt::format("training needs {} projects with fixes and other commits, got {}",
                            fold_count, projects.size()));
  }
  const auto first = cross_fit_stage(projects, &CommitExample::message, message_acceptance_rate);
  const auto second =
      cross_fit_stage(projects, &CommitExample::message_and_diff, diff_acceptance_rate);

  TrainedFixClassifier trained{{first[0], second[0]}, projects.size()};
  double total_fix_weight = 0;
  for (std::size_t i = 0; i < projects.size(); ++i) {
    const FixClassifier held_out{first[1 + (i % fold_count)], second[1 + (i % fold_count)]};
    const double weight = compute_fix_weight(projects[i]);
    for (const auto& example : projects[i]) {
      const bool is_accepted = held_out.accepts_message(example.message) &&
                               held_out.message_and_diff.accepts(example.message_and_diff);
      if (!example.is_fix) {
        ++trained.other_count;
        trained.false_positive_rate += is_accepted ? 1 : 0;
        continue;
      }
      ++trained.fix_count;
      total_fix_weight += weight;
      trained.rule_recall += example.matches_rules ? weight : 0;
      trained.recall += example.matches_rules || is_accepted ? weight : 0;
    }
  }
  trained.rule_recall /= total_fix_weight;
  trained.recall /= total_fix_weight;
  trained.false_positive_rate /= static_cast<double>(trained.other_count);
  return trained;
}

}  // namespace vulnlore::fix_classifier
