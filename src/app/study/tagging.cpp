#include "app/study/tagging.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/study/summary.hpp"
#include "app/study/tagging_tasks.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "ml/tagger/text_records.hpp"

namespace vulnlore::study {
namespace {

namespace fs = std::filesystem;
using html::Html;
using Task = TaggingSettings::Task;

/// Returns the value names that end in any of `suffixes`, in order of first occurrence.
std::vector<std::string> find_values_with_suffix(std::span<const RepeatGroup> groups,
                                                 std::initializer_list<std::string_view> suffixes) {
  std::vector<std::string> names;
  for (const auto& group : groups) {
    for (const auto& [name, values] : group.values) {
      const bool matches =
          std::ranges::any_of(suffixes, [&](auto end) { return name.ends_with(end); });
      if (matches && !std::ranges::contains(names, name)) names.push_back(name);
    }
  }
  return names;
}

Html render_word_f1_curves(std::span<const RepeatGroup> groups, const std::string& x) {
  Html html;
  for (const auto& name : find_values_with_suffix(groups, {" recall"})) {
    html += html::draw_plot(make_curve_plot(groups, x, name.substr(0, name.rfind(' ')) + " F1"));
  }
  return html;
}

Html render_scores(const Experiment& experiment, std::vector<RepeatGroup> groups) {
  std::erase_if(groups,
                [](const RepeatGroup& group) { return group.labels.at("category") != "mean"; });
  const auto table = render_summary_table(
      groups, find_values_with_suffix(groups, {"F1", "precision", "recall", "sentences"}));
  return experiment.plot.empty() ? table : render_word_f1_curves(groups, experiment.plot) + table;
}

Html render_projection(const StudyCell& cell) {
  Html html;
  for (const std::string when : {"before", "after"}) {
    std::map<std::string, std::vector<html::Point>> by_tag;
    for (const auto& [labels, values] : cell.records) {
      if (labels.at("when") == when)
        by_tag[labels.at("tag")].push_back({values.at("x"), values.at("y")});
    }
    html::Plot plot{fmt::format("{}, {} fine-tuning", cell.settings.at("encoder"), when)};
    for (const auto& [tag, points] : by_tag) plot.series.push_back({tag, points, html::Mark::dots});
    html += html::draw_plot(plot);
  }
  return html;
}

Html render_support(const std::vector<RepeatGroup>& groups) {
  Html html;
  for (const std::string x : {"support sentences", "bad sentence"}) {
    auto subset = groups;
    std::erase_if(subset, [&](const RepeatGroup& group) { return !group.labels.contains(x); });
    html += render_word_f1_curves(subset, x);
  }
  return html;
}

class TaggingStudy : public StudyKind {
 public:
  explicit TaggingStudy(fs::path data) : data_(std::move(data)) {}

  void validate_settings(const StudySettings& settings) const override {
    parse_tagging_settings(settings);
  }

  void require_data() const override {
    if (list_categories(data_).empty()) {
      throw Error(data_, "has no CATEGORY_train.txt files: set the data directory with --data");
    }
  }

  [[nodiscard]] std::uint64_t compute_data_hash() const override {
    std::uint64_t hash = 0;
    for (const auto& category : list_categories(data_)) {
      for (const auto* suffix : {"_train.txt", "_valid.txt", "_test.txt"}) {
        const auto file = data_ / (category + suffix);
        if (fs::exists(file)) hash = hash_bytes(read_file(file, tagger::max_text_file_size), hash);
      }
    }
    return hash;
  }

  [[nodiscard]] std::vector<StudyRecord> run_cell(
      const StudyCell& cell, const CellDirectories& directories) const override {
    const TaggingTrial trial(data_, cell, directories);
    const auto task = trial.settings.task;
    if (task == Task::statistics) return compute_data_statistics(trial);
    if (task == Task::projection) return project_words(trial);
    return task == Task::support ? evaluate_support_sets(trial) : score_taggers(trial);
  }

  [[nodiscard]] Html render_experiment(const Experiment& experiment,
                                       const std::vector<StudyCell>& cells) const override {
    std::map<Task, std::vector<StudyCell>> by_task;
    for (const auto& cell : cells)
      by_task[parse_tagging_settings(cell.settings).task].push_back(cell);
    Html html;
    for (const auto& [task, subset] : by_task) {
      const auto groups = group_repeats(subset);
      if (task == Task::score) html += render_scores(experiment, groups);
      if (task == Task::statistics)
        html += render_summary_table(groups, find_values_with_suffix(groups, {""}));
      if (task == Task::support) html += render_support(groups);
    }
    for (const auto& cell : by_task[Task::projection]) html += render_projection(cell);
    return html;
  }

 private:
  fs::path data_;
};

}  // namespace

std::unique_ptr<StudyKind> make_tagging_study(const fs::path& data) {
  return std::make_unique<TaggingStudy>(data);
}

}  // namespace vulnlore::study
