#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/study/negatives_outcomes.hpp"
#include "app/study/negatives_report.hpp"
#include "ml/stats/comparison.hpp"

namespace vulnlore::study {
namespace {

using html::Html;
using html::make_element;
using Outcomes = std::vector<NegativesOutcome>;

/// Maps the labels of each tested model to true if the model's results support the finding.
using Votes = std::map<StudySettings, bool>;

StudySettings get_model_labels(const NegativesOutcome& outcome) {
  auto labels = outcome.labels;
  labels.erase("ratio");
  return labels;
}

Votes test_strategy_effect(const Outcomes& outcomes) {
  Votes votes;
  for (const auto& outcome : outcomes) {
    if (outcome["tested_on"] != "same") continue;
    if (const auto effect = compute_effect(outcomes, outcome, "mcc")) {
      votes[get_model_labels(outcome)] |=
          stats::classify_effect_size(effect->delta) == "large" && effect->p < 0.05;
    }
  }
  return votes;
}

Votes test_learner_choice(const Outcomes& outcomes) {
  std::map<StudySettings, std::vector<std::string>> choices;
  for (const auto& outcome : outcomes) {
    if (outcome["learner"] != "auto" || outcome["test"] != "sample" ||
        outcome["tested_on"] != "same") {
      continue;
    }
    const auto& chosen = outcome.repeats.front().labels.at("chosen");
    choices[get_model_labels(outcome)].push_back(chosen.substr(0, chosen.find(' ')));
  }
  Votes votes;
  for (const auto& [model, learners] : choices) {
    if (learners.size() > 1) votes[model] = std::set(learners.begin(), learners.end()).size() > 1;
  }
  return votes;
}

template <bool OnHard>
Votes test_cross_kind_degradation(const Outcomes& outcomes) {
  Votes votes;
  for (const auto& outcome : outcomes) {
    if (outcome["tested_on"] == "other" && outcome["test"] == "sample" &&
        (outcome.ratio.hard > 0) == OnHard && !outcome.has_fixed_learner()) {
      const auto* same = find_counterpart(outcomes, outcome, "tested_on", "same");
      votes[outcome.labels] = outcome.compute_mean("mcc") < same->compute_mean("mcc");
    }
  }
  return votes;
}

Votes test_plateau_at_fifteen(const Outcomes& outcomes) {
  Votes votes;
  for (const auto& outcome : outcomes) {
    if (outcome["tested_on"] != "projects" || outcome.ratio.easy != 15) continue;
    const auto find_with_easy_ratio = [&](double easy) {
      return find_counterpart(outcomes, outcome, "ratio",
                              dataset::format_ratio({outcome.ratio.hard, easy}));
    };
    if (find_with_easy_ratio(1) == nullptr || find_with_easy_ratio(20) == nullptr) continue;
    votes[outcome.labels] =
        outcome.compute_mean("precision") > find_with_easy_ratio(1)->compute_mean("precision") &&
        outcome.compute_mean("mcc") > find_with_easy_ratio(1)->compute_mean("mcc") &&
        find_with_easy_ratio(20)->compute_mean("mcc") < 1.1 * outcome.compute_mean("mcc");
  }
  return votes;
}

Votes test_metrics_on_projects(const Outcomes& outcomes) {
  std::map<StudySettings, std::pair<double, double>> best;
  for (const auto& outcome : outcomes) {
    if (outcome["tested_on"] != "projects" || outcome["representation"] != "metrics") continue;
    auto& [project_mcc, sample_mcc] = best[get_model_labels(outcome)];
    project_mcc = std::max(project_mcc, outcome.compute_mean("mcc"));
    sample_mcc = std::max(
        sample_mcc, find_counterpart(outcomes, outcome, "tested_on", "same")->compute_mean("mcc"));
  }
  Votes votes;
  for (const auto& [model, mccs] : best) votes[model] = mccs.first < mccs.second / 2;
  return votes;
}

struct PaperFinding {
  std::string_view claim;
  std::string_view rule;
  Votes (*test)(const Outcomes&);
};

const std::vector<PaperFinding> paper_findings = {
    {"1. The strategy for negatives changes performance",
     "Some strategy's MCC differs from 1:1:0's with a large δ and p < .05.", test_strategy_effect},
    {"2. It changes which model is best", "The search does not choose one learner for all.",
     test_learner_choice},
    {"3. Trained on hard negatives, a model does worse on easy ones",
     "The searched model's or LineVul's MCC falls.", test_cross_kind_degradation<true>},
    {"4. Trained on easy negatives, a model does worse on hard ones",
     "The searched model's or LineVul's MCC falls.", test_cross_kind_degradation<false>},
    {"5. On whole projects more easy negatives help, up to 15 each",
     "Precision and MCC are higher at 15 than at 1, and 20 adds under a tenth to the MCC.",
     test_plateau_at_fifteen},
    {"6. Metrics do poorly on whole projects", "Their best MCC is under half of that on samples.",
     test_metrics_on_projects},
};

std::string format_verdict(const Votes& votes) {
  if (votes.empty()) return "not tested";
  const auto supporting_count =
      std::ranges::count_if(votes, [](const auto& vote) { return vote.second; });
  const auto* word = supporting_count == 0 ? "does not hold" : "holds in part";
  return fmt::format("{} ({} of {} models)", supporting_count == std::ssize(votes) ? "holds" : word,
                     supporting_count, votes.size());
}

}  // namespace

Html render_negatives_findings(std::span<const StudyCell> cells) {
  std::map<std::string, Outcomes> by_split = {{"random", {}}, {"project", {}}};
  for (const auto& outcome : collect_outcomes(cells)) by_split[outcome["split"]].push_back(outcome);
  std::vector<Html> header = {"finding"};
  for (const auto& [split, outcomes] : by_split) header.emplace_back(split + " split");
  header.emplace_back("it holds for a model if");
  std::vector<std::vector<Html>> rows;
  for (const auto& [claim, rule, test] : paper_findings) {
    auto& row = rows.emplace_back(1, claim);
    for (const auto& [split, outcomes] : by_split) row.emplace_back(format_verdict(test(outcomes)));
    row.emplace_back(rule);
  }
  return make_element("section",
                      make_element("h2", "The paper's findings") + html::make_table(header, rows),
                      {{"id", "findings"}});
}

}  // namespace vulnlore::study
