#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "app/study/negatives_outcomes.hpp"
#include "app/study/negatives_report.hpp"
#include "app/study/summary.hpp"
#include "ml/stats/comparison.hpp"
#include "ml/stats/descriptive.hpp"

namespace vulnlore::study {
namespace {

using html::Html;
using html::make_element;
using Outcomes = std::vector<NegativesOutcome>;

const std::map<std::string, std::string> titles = {{"precision", "Precision"},
                                                   {"recall", "Recall"},
                                                   {"f1", "F1"},
                                                   {"mcc", "MCC"},
                                                   {"auc", "AUC"},
                                                   {"length_auc", "AUC of length"}};

Outcomes filter_by_test_set(Outcomes outcomes, const std::string& test) {
  std::erase_if(outcomes,
                [&](const NegativesOutcome& outcome) { return outcome["tested_on"] != test; });
  return outcomes;
}

std::vector<double> get_defined_values(const NegativesOutcome& outcome,
                                       const std::string& measure) {
  std::vector<double> values;
  for (const auto& record : outcome.repeats) {
    if (record.values.contains(measure)) values.push_back(record.values.at(measure));
  }
  return values;
}

std::string format_measure(const NegativesOutcome& outcome, const std::string& measure) {
  const auto values = get_defined_values(outcome, measure);
  if (values.empty()) return "undefined";
  auto text = fmt::format("{:.2f}", *stats::compute_mean(values));
  if (const auto deviation = stats::compute_standard_deviation(values))
    text += fmt::format(" ± {:.2f}", *deviation);
  const auto missing = outcome.repeats.size() - values.size();
  return missing == 0 ? text : fmt::format("{} (undefined in {})", text, missing);
}

/// Returns "split", "representation", "ratio", and every other label that varies across `outcomes`.
std::vector<std::string> select_row_labels(const Outcomes& outcomes,
                                           const std::string& excluded_label) {
  std::vector<std::string> names = {"split", "representation", "ratio"};
  for (const auto& outcome : outcomes) {
    for (const auto& [name, value] : outcome.labels) {
      if (value != outcomes.front()[name] && name != excluded_label &&
          !std::ranges::contains(names, name)) {
        names.push_back(name);
      }
    }
  }
  return names;
}

std::vector<std::string> get_label_values(const NegativesOutcome& outcome,
                                          std::span<const std::string> names) {
  std::vector<std::string> values;
  for (const auto& name : names) values.push_back(outcome[name]);
  return values;
}

Html render_titled_table(const std::string& title, const std::vector<std::string>& header,
                         const std::vector<std::vector<std::string>>& rows) {
  if (rows.empty()) return {};
  std::vector<std::vector<Html>> cells;
  cells.reserve(rows.size());
  for (const auto& row : rows) cells.emplace_back(row.begin(), row.end());
  return make_element("h3", title) +
         html::make_table(std::vector<Html>(header.begin(), header.end()), cells);
}

/// Renders one column per learner. Omits a row if `format_cell` returns "" for all its learners.
Html render_learner_table(const std::string& title, const Outcomes& outcomes, auto format_cell) {
  auto header = select_row_labels(outcomes, "learner");
  const auto names = header;
  for (const auto& outcome : outcomes) {
    if (!std::ranges::contains(header, outcome["learner"])) header.push_back(outcome["learner"]);
  }
  std::vector<std::vector<std::string>> rows;
  std::map<std::vector<std::string>, std::size_t> row_indexes;
  for (const auto& outcome : outcomes) {
    const std::string cell = format_cell(outcome);
    if (cell.empty()) continue;
    const auto [row_entry, is_new] =
        row_indexes.try_emplace(get_label_values(outcome, names), rows.size());
    if (is_new) rows.emplace_back(row_entry->first).resize(header.size());
    rows[row_entry->second][std::ranges::find(header, outcome["learner"]) - header.begin()] = cell;
  }
  return render_titled_table(title, header, rows);
}

Html render_learner_tables(const Outcomes& outcomes) {
  Html tables;
  for (const std::string measure : {"f1", "mcc", "auc"}) {
    tables += render_learner_table(
        "Table 2: " + titles.at(measure), outcomes,
        [&](const NegativesOutcome& outcome) { return format_measure(outcome, measure); });
  }
  for (const std::string measure : {"f1", "mcc"}) {
    const auto title = fmt::format("Table 3: Cliff's δ of {} against 1:1:0", titles.at(measure));
    tables += render_learner_table(title, outcomes, [&](const NegativesOutcome& outcome) {
      const auto effect = compute_effect(outcomes, outcome, measure);
      return effect ? fmt::format("{:+.2f}, {}, p = {:.2g}", effect->delta,
                                  stats::classify_effect_size(effect->delta), effect->p)
                    : "";
    });
  }
  return tables;
}

Html render_measure_table(const std::string& title, const Outcomes& outcomes, const Outcomes& all) {
  if (outcomes.empty()) return {};
  const auto names = select_row_labels(outcomes, "");
  const bool is_crossed = outcomes.front()["tested_on"] == "other";
  const bool was_searched = outcomes.front()["learner"] == "auto";
  std::vector measures = {"f1", "mcc", "auc", "length_auc"};
  if (!is_crossed) measures.insert(measures.begin(), {"precision", "recall"});
  auto header = names;
  if (was_searched) header.emplace_back("chosen");
  for (const auto* measure : measures) header.push_back(titles.at(measure));
  if (is_crossed) header.emplace_back("MCC on its own kind");
  std::vector<std::vector<std::string>> rows;
  for (const auto& outcome : outcomes) {
    auto& row = rows.emplace_back(get_label_values(outcome, names));
    std::set<std::string> chosen;
    for (auto record : outcome.repeats) chosen.insert(record.labels["chosen"]);
    if (was_searched) row.push_back(fmt::to_string(fmt::join(chosen, "; ")));
    for (const auto* measure : measures) row.push_back(format_measure(outcome, measure));
    if (is_crossed)
      row.push_back(format_measure(*find_counterpart(all, outcome, "tested_on", "same"), "mcc"));
  }
  return render_titled_table(title, header, rows);
}

Html render_cross_tables(const Outcomes& all) {
  std::array<Outcomes, 2> by_training;
  for (const auto& outcome : filter_by_test_set(all, "other")) {
    by_training[outcome.ratio.hard == 0 ? 1 : 0].push_back(outcome);
  }
  return render_measure_table("Table 6: trained on hard negatives, tested on easy", by_training[0],
                              all) +
         render_measure_table("Table 7: trained on easy negatives, tested on hard", by_training[1],
                              all);
}

Html render_figures(const Outcomes& outcomes) {
  Html plots;
  for (const std::string measure : {"precision", "recall", "f1", "mcc"}) {
    std::map<std::string, std::map<std::string, html::Series>> by_split;
    for (const auto& outcome : outcomes) {
      auto name = fmt::format("{}, {} hard", outcome["representation"],
                              outcome.ratio.hard > 0 ? "with" : "without");
      if (outcome["learner"] != outcomes.front()["learner"]) name += ", " + outcome["learner"];
      if (outcome["oversampling"] != "none") name += ", " + outcome["oversampling"];
      auto& series = by_split[outcome["split"]][name];
      series.name = name;
      series.mark = outcome.ratio.hard > 0 ? html::Mark::line : html::Mark::dashed_line;
      const auto values = get_defined_values(outcome, measure);
      series.points.push_back({outcome.ratio.easy, stats::compute_mean(values).value_or(NAN),
                               stats::compute_standard_deviation(values).value_or(0)});
    }
    for (const auto& [split, curves] : by_split) {
      const int number = measure == "precision" || measure == "recall" ? 6 : 7;
      html::Plot plot{fmt::format("Figure {}: {}, {} split", number, titles.at(measure), split),
                      "easy negatives for each positive", titles.at(measure)};
      for (const auto& [name, series] : curves) plot.series.push_back(series);
      plots += html::draw_plot(plot);
    }
  }
  return plots;
}

}  // namespace

Html render_negatives_tables(std::span<const StudyCell> cells) {
  const auto all = collect_outcomes(cells);
  if (all.empty()) {
    return render_summary_table(group_repeats(cells),
                                std::array<std::string, 3>{"positive", "hard", "easy"});
  }
  if (const auto project_outcomes = filter_by_test_set(all, "projects");
      !project_outcomes.empty()) {
    return render_figures(project_outcomes) +
           render_measure_table("On every held-out function", project_outcomes, all);
  }
  const auto same = filter_by_test_set(all, "same");
  if (same.front().has_fixed_learner())
    return render_learner_tables(same) + render_cross_tables(all);
  return render_measure_table("Tested on negatives like the training's", same, all) +
         render_cross_tables(all);
}

}  // namespace vulnlore::study
