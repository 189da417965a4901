#include "app/study/study_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <utility>
#include "base/atomic_output.hpp"
#include "base/files.hpp"
#include "base/table/writer.hpp"
#include "base/text.hpp"

namespace vulnlore::study {
namespace {

namespace fs = std::filesystem;
using html::Html;
using html::make_element;

void write_records(std::span<const StudyCell> cells, const fs::path& file) {
  std::set<std::string> labels;
  std::set<std::string> values;
  std::vector<StudyRecord> records;
  for (const auto& cell : cells) {
    for (auto record : cell.records) {
      record.labels.insert(cell.settings.begin(), cell.settings.end());
      for (const auto& [name, label] : record.labels) labels.insert(name);
      for (const auto& [name, value] : record.values) values.insert(name);
      records.push_back(std::move(record));
    }
  }
  std::vector<std::string> columns(labels.begin(), labels.end());
  columns.insert(columns.end(), values.begin(), values.end());
  AtomicOutput output(file);
  table::Writer writer(output, table::Format::csv, columns);
  for (auto& record : records) {
    std::vector<table::Cell> row;
    row.reserve(columns.size());
    for (const auto& name : labels) row.emplace_back(record.labels[name]);
    for (const auto& name : values) {
      row.push_back(record.values.contains(name) ? table::Cell(record.values[name])
                                                 : table::Cell());
    }
    writer.write_row(std::move(row));
  }
  writer.finish();
  output.commit();
}

/// Returns the settings that have the same value in all `cells`.
StudySettings find_common_settings(std::span<const StudyCell> cells) {
  auto shared = cells.front().settings;
  for (const auto& cell : cells) {
    std::erase_if(shared,
                  [&](const auto& entry) { return cell.settings.at(entry.first) != entry.second; });
  }
  return shared;
}

Html render_section(const Experiment& experiment, const StudyKind& kind,
                    std::vector<StudyCell> cells, CellCounts& counts) {
  const auto shared = format_settings(find_common_settings(cells));
  Html failures;
  for (const auto& cell : cells) {
    if (cell.state != StudyCell::State::failed) continue;
    failures += make_element(
        "li", fmt::format("Failed: {}: {}", format_settings(cell.settings), cell.error));
    ++counts.failed;
  }
  std::erase_if(cells, [](const StudyCell& cell) { return cell.state != StudyCell::State::done; });
  counts.total += experiment.cells.size();
  counts.done += cells.size();
  const auto progress = fmt::format("{} of {} done. {}", cells.size(),
                                    format_count(experiment.cells.size(), "cell"), shared);
  return make_element("section",
                      make_element("h2", experiment.title) + make_element("p", experiment.note) +
                          make_element("p", progress, {{"class", "faint"}}) +
                          make_element("ul", failures) +
                          (cells.empty() ? Html() : kind.render_experiment(experiment, cells)),
                      {{"id", experiment.name}});
}

}  // namespace

std::vector<std::string> get_cell_columns() {
  return {"experiment", "cell", "state", "seconds", "settings", "error"};
}

std::vector<table::Cell> make_cell_row(const std::string& experiment, const StudyCell& cell) {
  constexpr std::array state_names{"waiting", "done", "failed"};
  return {experiment,
          cell.id,
          state_names.at(std::to_underlying(cell.state)),
          std::round(cell.seconds),
          format_settings(cell.settings),
          cell.error};
}

CellCounts write_study_report(const StudyDesign& design, const StudyKind& kind,
                              const StudyRunner& runner, const fs::path& directory) {
  fs::create_directories(directory);
  CellCounts counts;
  Html contents;
  Html sections;
  std::vector<StudyCell> done;
  std::set<std::string> seen;
  for (const auto& experiment : design.experiments) {
    const auto cells = runner.load_cells(experiment);
    write_records(cells, directory / (experiment.name + ".csv"));
    contents +=
        make_element("li", make_element("a", experiment.title, {{"href", '#' + experiment.name}}));
    sections += render_section(experiment, kind, cells, counts);
    for (const auto& cell : cells) {
      if (cell.state == StudyCell::State::done && seen.insert(cell.id).second) done.push_back(cell);
    }
  }
  AtomicOutput listing(directory / "cells.csv");
  table::Writer cell_writer(listing, table::Format::csv, get_cell_columns());
  for (const auto& experiment : design.experiments) {
    for (const auto& cell : runner.load_cells(experiment))
      cell_writer.write_row(make_cell_row(experiment.name, cell));
  }
  cell_writer.finish();
  listing.commit();
  write_file(directory / "report.html",
             html::render_page({design.title, make_element("p", design.note) +
                                                  make_element("ol", contents) +
                                                  kind.render_conclusions(done) + sections}));
  return counts;
}

}  // namespace vulnlore::study
