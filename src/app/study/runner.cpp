#include "app/study/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "app/study/cell.hpp"
#include "base/directory_lock.hpp"
#include "base/error.hpp"
#include "base/execution_context.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/logging.hpp"
#include "base/parallel.hpp"

namespace vulnlore::study {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_cell_file_size = std::size_t{1} << 30;

}  // namespace

StudyRunner::StudyRunner(const StudyDesign& design, const StudyKind& kind, fs::path directory,
                         std::uint64_t seed)
    : kind_(kind), directory_(std::move(directory)), seed_(seed) {
  for (const auto& experiment : design.experiments) {
    try {
      for (const auto& settings : experiment.cells) {
        parse_count_setting(settings.at("seed"), "seed");
        kind.validate_settings(settings);
      }
    } catch (const Error& error) {
      throw Error(design.file, experiment.line,
                  fmt::format("in {}: {}", experiment.name, error.what()));
    }
  }
  data_hash_ = kind.compute_data_hash();
}

fs::path StudyRunner::get_cell_path(const StudyCell& cell) const {
  return directory_ / "cells" / (cell.id + ".json");
}

void StudyRunner::load_cell(StudyCell& cell) const {
  const auto file = get_cell_path(cell);
  if (!fs::exists(file)) return;
  const auto text = read_file(file, max_cell_file_size);
  with_file_context(file, [&] { parse_cell_result(text, cell); });
}

std::vector<StudyCell> StudyRunner::load_cells(const Experiment& experiment) const {
  std::vector<StudyCell> cells;
  for (const auto& settings : experiment.cells) {
    StudyCell cell{.settings = settings,
                   .seed = parse_count_setting(settings.at("seed"), "seed") + seed_};
    cell.settings["seed"] = std::to_string(cell.seed);
    const auto inputs = data_hash_ ^ kind_.compute_code_hash(settings);
    cell.id = fmt::format("{:016x}", hash_bytes(format_settings(cell.settings), inputs));
    load_cell(cell);
    cells.push_back(std::move(cell));
  }
  return cells;
}

void StudyRunner::save_cell(const StudyCell& cell) const {
  fs::create_directories(get_cell_path(cell).parent_path());
  write_file(get_cell_path(cell), serialize_cell_result(cell));
}

std::size_t StudyRunner::run_experiment(const Experiment& experiment, std::size_t limit) {
  auto experiment_cells = load_cells(experiment);
  std::atomic<std::size_t> claimed_count = 0;
  const auto run_cell_at = [&](std::size_t index) {
    throw_if_cancelled();
    auto& cell = experiment_cells[index];
    if (claimed_count >= limit || cell.state == StudyCell::State::done ||
        attempted_ids_.contains(cell.id))
      return;
    const auto work = directory_ / "work" / cell.id;
    const DirectoryLock lock(work, DirectoryLock::Mode::non_blocking);
    if (!lock.is_acquired()) return;
    load_cell(cell);
    if (cell.state != StudyCell::State::done && claimed_count++ < limit) {
      log_info(fmt::format("{}, cell {} of {}: {}", experiment.name, index + 1,
                           experiment_cells.size(), format_settings(cell.settings)));
      execute_cell(cell, kind_, directory_);
      save_cell(cell);
    }
    if (cell.state == StudyCell::State::done) fs::remove_all(work);
  };
  if (kind_.runs_cells_in_parallel()) {
    for (const auto& cell : experiment_cells) {
      if (limit > 0 && cell.state != StudyCell::State::done) kind_.load_shared_data(cell.settings);
    }
    run_in_parallel(experiment_cells.size(), run_cell_at);
  } else {
    for (std::size_t index = 0; index < experiment_cells.size(); ++index) run_cell_at(index);
  }
  for (const auto& cell : experiment_cells) attempted_ids_.insert(cell.id);
  return std::min(claimed_count.load(), limit);
}

void StudyRunner::run_experiments(std::span<const Experiment> experiments, std::size_t limit,
                                  const std::function<void()>& on_progress) {
  using Clock = std::chrono::steady_clock;
  auto next_report_time = Clock::now();
  for (const auto& experiment : experiments) {
    limit -= run_experiment(experiment, limit);
    const auto start_time = Clock::now();
    if (start_time < next_report_time && &experiment != &experiments.back()) continue;
    on_progress();
    next_report_time = start_time + 10 * (Clock::now() - start_time);
  }
}

}  // namespace vulnlore::study
