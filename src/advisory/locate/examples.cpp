#include "advisory/locate/examples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "advisory/locate/weights.hpp"
#include "base/error.hpp"
#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "ml/stats/random.hpp"

namespace vulnlore::locate {
namespace {

constexpr double importance_sample_size = 350;
constexpr double uniform_sample_size = 40;
constexpr std::size_t foreign_cases_per_project = 3;
/// Further advisories from one project add little information.
constexpr std::size_t max_cases_per_project = 60;

/// Weights of the sampling distribution. Any values give an unbiased fit; good ones reduce its
/// variance.
std::vector<float> make_proposal_weights() {
  const std::map<std::string, float> guesses = {{"terms anywhere against the best", 2},
                                                {"words in subject against the best", 3},
                                                {"names in function against the best", 2},
                                                {"files in path against the best", 2},
                                                {"remedies in message against the best", 2},
                                                {"in a window fixed", 3},
                                                {"in a window affected", 2},
                                                {"before fixed months", 2},
                                                {"after affected months", 2},
                                                {"commit says security", 1},
                                                {"commit changes code", 2}};
  std::vector<float> weights;
  for (const auto& name : get_signal_names()) {
    weights.push_back(guesses.contains(name) ? guesses.at(name) : 0);
  }
  return weights;
}

LocatorExample make_example(const FixSearch& search, const std::set<std::size_t>& fixes,
                            stats::Random random) {
  static const auto proposal_weights = make_proposal_weights();
  LocatorExample example{.fix_count = fixes.size(),
                         .rows = learners::DenseMatrix(proposal_weights.size())};
  std::vector<float> row(proposal_weights.size());
  const auto add_row = [&](std::size_t change, double row_weight) {
    search.fill_row(change, row);
    example.rows.add_row(row);
    example.row_weights.push_back(row_weight);
  };
  for (const auto fix : fixes) add_row(fix, 1);
  add_row(FixSearch::no_change, 1);

  std::vector<double> odds(search.project.index.get_changes().size());
  for (std::size_t change = 0; change < odds.size(); ++change) {
    search.fill_row(change, row);
    odds[change] = fixes.contains(change) ? 0 : std::exp(compute_score(row, proposal_weights));
  }
  const double total = std::reduce(odds.begin(), odds.end());
  for (std::size_t change = 0; change < odds.size(); ++change) {
    if (fixes.contains(change)) continue;
    const double probability = std::min(
        1.0, importance_sample_size * odds[change] / total + uniform_sample_size / odds.size());
    if (random.draw_bernoulli(probability)) add_row(change, 1 / probability);
  }
  return example;
}

std::set<std::size_t> find_fix_changes(const LabeledAdvisory& labeled,
                                       const commit_index::IndexedProject& project) {
  std::set<std::size_t> changes;
  for (const auto& hash : labeled.fix_commits) {
    if (const auto commit = project.find_commit(hash)) {
      if (const auto commit_index = project.index.find_position(*commit)) {
        changes.insert(project.index.get_change(*commit_index));
      }
    }
  }
  return changes;
}

using CasesByProject = std::map<std::string, std::vector<const LabeledAdvisory*>>;

/// Samples advisories of projects with a different owner, because sibling projects share code and
/// fixes.
std::vector<const LabeledAdvisory*> sample_foreign_cases(const CasesByProject& projects,
                                                         const std::string& name,
                                                         stats::Random& random) {
  const auto get_owner = [](const std::string& full) { return full.substr(0, full.rfind('/')); };
  std::vector<const LabeledAdvisory*> cases;
  for (const auto& [other, project_cases] : projects) {
    if (get_owner(other) != get_owner(name))
      cases.push_back(project_cases[random.draw_index(project_cases.size())]);
  }
  random.shuffle_items(cases);
  cases.resize(std::min(cases.size(), foreign_cases_per_project));
  return cases;
}

}  // namespace

TermWeights compute_term_weights(std::span<const LabeledAdvisory> cases) {
  constexpr std::size_t min_project_count = 3;
  std::set<std::string> projects;
  std::map<commit_index::Term, std::set<std::string>> projects_by_term;
  for (const auto& labeled : cases) {
    projects.insert(labeled.origin.name);
    for (const auto& query_term : extract_query_terms(labeled.advisory)) {
      if (query_term.role <= TermRole::pair)
        projects_by_term[query_term.term].insert(labeled.origin.name);
    }
  }
  TermWeights term_weights;
  for (const auto& [term, term_projects] : projects_by_term) {
    if (term_projects.size() < min_project_count) continue;
    term_weights[term] = 1 - std::log(term_projects.size() - 1.0) / std::log(projects.size());
  }
  return term_weights;
}

std::vector<LocatorExample> make_locator_examples(std::span<const LabeledAdvisory> cases,
                                                  const TermWeights& term_weights,
                                                  const forge::CloneDirectory& clones,
                                                  storage::Cache& cache, std::uint64_t seed,
                                                  std::size_t& unreadable_count) {
  CasesByProject projects;
  for (const auto& labeled : cases) projects[labeled.origin.name].push_back(&labeled);
  std::vector<LocatorExample> examples;
  Progress progress("Reading projects", projects.size());
  for (std::size_t project_number = 0; auto [name, project_cases] : projects) {
    std::optional<commit_index::IndexedProject> project;
    try {
      project.emplace(clones.find_or_clone(project_cases.front()->origin), cache);
      cache.flush();
    } catch (const Error& error) {
      log_warning(error.what());
      ++unreadable_count;
      continue;
    }
    stats::Random random(seed, ++project_number);
    std::erase_if(project_cases, [&](const LabeledAdvisory* labeled) {
      return find_fix_changes(*labeled, *project).empty();
    });
    random.shuffle_items(project_cases);
    project_cases.resize(std::min(project_cases.size(), max_cases_per_project));
    const auto project_case_count = project_cases.size();
    std::ranges::copy(sample_foreign_cases(projects, name, random),
                      std::back_inserter(project_cases));

    const auto first = examples.size();
    examples.resize(first + project_cases.size());
    run_in_parallel(project_cases.size(), [&](std::size_t i) {
      const FixSearch search(*project, project_cases[i]->advisory, project_cases[i]->extraction,
                             term_weights);
      const auto fixes = i < project_case_count ? find_fix_changes(*project_cases[i], *project)
                                                : std::set<std::size_t>();
      examples[first + i] = make_example(search, fixes, stats::Random(seed, first + i));
      examples[first + i].project = project_number - 1;
    });
    progress.advance();
  }
  return examples;
}

}  // namespace vulnlore::locate
