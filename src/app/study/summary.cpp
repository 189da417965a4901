#include "app/study/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "ml/stats/descriptive.hpp"

namespace vulnlore::study {
namespace {

std::string get_label(const RepeatGroup& group, const std::string& name) {
  return group.labels.contains(name) ? group.labels.at(name) : "";
}

std::string format_summary(const RepeatGroup& group, const std::string& name) {
  if (!group.values.contains(name)) return "undefined";
  const auto& values = group.values.at(name);
  const double mean = *stats::compute_mean(values);
  const double deviation = stats::compute_standard_deviation(values).value_or(0);
  if (deviation == 0 && mean == std::floor(mean) && mean != 1) return fmt::format("{:.0f}", mean);
  return fmt::format("{:.4f}", mean) +
         (values.size() > 1 ? fmt::format(" ± {:.4f}", deviation) : "");
}

/// Returns the labels whose values differ between `groups`.
std::set<std::string> find_varying_labels(std::span<const RepeatGroup> groups) {
  std::set<std::string> names;
  for (const auto& group : groups) {
    for (const auto& [name, value] : group.labels) {
      if (value != get_label(groups.front(), name)) names.insert(name);
    }
  }
  return names;
}

}  // namespace

std::vector<RepeatGroup> group_repeats(std::span<const StudyCell> cells) {
  std::vector<RepeatGroup> groups;
  std::map<StudySettings, std::size_t> indexes;
  for (const auto& cell : cells) {
    for (const auto& record : cell.records) {
      auto labels = record.labels;
      labels.insert(cell.settings.begin(), cell.settings.end());
      labels.erase("seed");
      const auto index = indexes.emplace(labels, groups.size()).first->second;
      if (index == groups.size()) groups.push_back({labels});
      ++groups[index].repeat_count;
      for (const auto& [name, value] : record.values) groups[index].values[name].push_back(value);
    }
  }
  return groups;
}

html::Html render_summary_table(std::span<const RepeatGroup> groups,
                                std::span<const std::string> values) {
  const auto labels = find_varying_labels(groups);
  std::vector<html::Html> header(labels.begin(), labels.end());
  header.insert(header.end(), values.begin(), values.end());
  header.emplace_back("repeats");
  std::vector<std::vector<html::Html>> rows;
  for (const auto& group : groups) {
    auto& row = rows.emplace_back();
    for (const auto& name : labels) row.emplace_back(get_label(group, name));
    for (const auto& name : values) row.emplace_back(format_summary(group, name));
    row.emplace_back(std::to_string(group.repeat_count));
  }
  return html::make_table(header, rows);
}

html::Plot make_curve_plot(std::span<const RepeatGroup> groups, const std::string& x,
                           const std::string& value) {
  html::Plot plot{fmt::format("{} by {}", value, x), x, value};
  auto labels = find_varying_labels(groups);
  labels.erase(x);
  for (const auto& group : groups) {
    if (!group.values.contains(value)) continue;
    std::string name;
    for (const auto& label : labels) name += (name.empty() ? "" : ", ") + get_label(group, label);
    if (name.empty()) name = value;
    auto series = std::ranges::find(plot.series, name, &html::Series::name);
    if (series == plot.series.end()) series = plot.series.insert(series, {name});
    const auto x_text = get_label(group, x);
    if (x_text.ends_with('%')) plot.x_label = x + " (%)";
    const auto& values = group.values.at(value);
    series->points.push_back({std::strtod(x_text.c_str(), nullptr), *stats::compute_mean(values),
                              stats::compute_standard_deviation(values).value_or(0)});
  }
  for (auto& series : plot.series) std::ranges::sort(series.points, {}, &html::Point::x);
  return plot;
}

}  // namespace vulnlore::study
