#include "app/study/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/formats/text_input.hpp"
#include "base/formats/yaml.hpp"
#include "base/number.hpp"
#include "base/text.hpp"

namespace vulnlore::study {
namespace {

using formats::reject_node;

/// Maps each setting name to its values.
using Axes = std::map<std::string, std::vector<std::string>>;

constexpr std::size_t max_design_size = 1 << 20;
constexpr std::size_t max_cell_count = 100'000;
constexpr std::size_t max_cell_bytes = std::size_t{512} << 20;

/// The remaining cell count and memory that a design may use.
struct CellBudget {
  std::size_t cells = max_cell_count;
  std::size_t bytes = max_cell_bytes;
};

std::string read_scalar(const YAML::Node& node) {
  if (!node.IsScalar()) throw Error("expected a scalar value");
  return node.Scalar();
}

void for_each_setting(const YAML::Node& map, const formats::EntryHandler& visit) {
  formats::for_each_entry(map, to_lower, visit);
}

std::vector<std::string> read_axis_values(const YAML::Node& node) {
  if (!node.IsSequence()) return {read_scalar(node)};
  std::vector<std::string> values;
  for (const auto& item : node) values.push_back(read_scalar(item));
  if (values.empty()) throw Error("the list is empty");
  if (std::set(values.begin(), values.end()).size() < values.size()) {
    throw Error("the list contains a duplicate value");
  }
  return values;
}

/// Returns the Cartesian product of `axes`, with the last setting varying fastest.
std::vector<StudySettings> expand_cells(const Axes& axes, const YAML::Node& node,
                                        CellBudget& budget) {
  constexpr std::size_t bytes_per_setting = 100;
  std::size_t count = 1;
  for (const auto& [name, values] : axes) {
    count *= values.size();
    if (count > budget.cells)
      reject_node(node, "the design has more than " + format_count(max_cell_count, "cell"));
  }
  std::size_t bytes = 0;
  for (const auto& [name, values] : axes) {
    for (const auto& value : values) {
      bytes += count / values.size() * (bytes_per_setting + name.size() + value.size());
    }
  }
  if (bytes > budget.bytes) {
    reject_node(node,
                fmt::format("the cells' settings take more than {} MiB", max_cell_bytes >> 20U));
  }
  budget = {budget.cells - count, budget.bytes - bytes};

  std::vector<StudySettings> cells(count);
  auto stride = count;
  for (const auto& [name, values] : axes) {
    stride /= values.size();
    for (std::size_t i = 0; i < count; ++i) cells[i][name] = values[i / stride % values.size()];
  }
  return cells;
}

Experiment read_experiment(const YAML::Node& node, Axes axes, CellBudget& budget) {
  Experiment experiment{.line = formats::get_line_number(node)};
  const std::map<std::string, std::string*> text_fields{{"name", &experiment.name},
                                                        {"title", &experiment.title},
                                                        {"note", &experiment.note},
                                                        {"plot", &experiment.plot}};
  for_each_setting(node, [&](const std::string& name, const YAML::Node& value) {
    if (text_fields.contains(name)) {
      *text_fields.at(name) = read_scalar(value);
    } else {
      axes[name] = read_axis_values(value);
    }
  });
  const auto is_name_character = [](char c) {
    return is_letter(c) || is_digit(c) || c == '-' || c == '_';
  };
  if (experiment.name.empty() || experiment.name == "cells" ||
      !std::ranges::all_of(experiment.name, is_name_character)) {
    reject_node(node,
                "an experiment needs a name of letters, digits and dashes, other than 'cells'");
  }
  if (!experiment.plot.empty() && !axes.contains(experiment.plot)) {
    reject_node(node, fmt::format("there is no setting '{}' to plot", experiment.plot));
  }
  if (experiment.title.empty()) experiment.title = experiment.name;
  experiment.cells = expand_cells(axes, node, budget);
  return experiment;
}

void read_root(const YAML::Node& root, StudyDesign& design) {
  Axes defaults{{"seed", {"1"}}};
  YAML::Node experiments;
  const std::map<std::string, std::string*> text_fields{
      {"kind", &design.kind}, {"title", &design.title}, {"note", &design.note}};
  for_each_setting(root, [&](const std::string& name, const YAML::Node& value) {
    if (text_fields.contains(name)) {
      *text_fields.at(name) = read_scalar(value);
    } else if (name == "data") {
      design.data = design.file.parent_path() / read_scalar(value);
    } else if (name == "defaults") {
      for_each_setting(value, [&](const auto& key, const auto& axis) {
        defaults[key] = read_axis_values(axis);
      });
    } else if (name == "experiments") {
      experiments.reset(value);
    } else {
      reject_node(value, fmt::format("unknown key '{}'", name));
    }
  });
  if (!experiments.IsSequence() || experiments.size() == 0)
    reject_node(root, "there is no list of experiments");
  design.kind = to_lower(design.kind);
  CellBudget budget;
  std::set<std::string> names;
  for (const auto& node : experiments) {
    const auto& added = design.experiments.emplace_back(read_experiment(node, defaults, budget));
    if (!names.insert(added.name).second)
      reject_node(node, "two experiments are named " + added.name);
  }
}

}  // namespace

StudyDesign read_design(const std::filesystem::path& file) {
  StudyDesign design{.file = file, .title = file.stem()};
  formats::read_yaml(formats::read_unicode_text(file, max_design_size), file,
                     [&](const YAML::Node& root) { read_root(root, design); });
  if (design.experiments.empty()) throw Error(file, "the file is empty");
  return design;
}

double parse_number_setting(const std::string& text, const std::string& name) {
  const auto value = parse_number(text);
  if (!value) throw Error(fmt::format("{} must be a number, not '{}'", name, text));
  return *value;
}

std::size_t parse_count_setting(const std::string& text, const std::string& name) {
  const auto count = formats::parse_count(text);
  if (!count) throw Error(fmt::format("{} must be an integer, not '{}'", name, text));
  return *count;
}

std::string format_settings(const StudySettings& settings) {
  std::string text;
  for (const auto& [name, value] : settings)
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  return text;
}

}  // namespace vulnlore::study
