#include "app/study/remote.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <set>

#include "app/study/cell.hpp"
#include "base/error.hpp"
#include "base/logging.hpp"

namespace vulnlore::study {

using nlohmann::json;

void distribute_cells(const StudyDesign& design, const StudyRunner& runner, std::size_t limit,
                      const TaskExecutor& executor) {
  std::vector<StudyCell> cells;
  std::vector<std::string> tasks;
  std::set<std::string> ids;
  for (const auto& experiment : design.experiments) {
    for (auto& cell : runner.load_cells(experiment)) {
      if (cells.size() == limit) break;
      if (cell.state == StudyCell::State::done || !ids.insert(cell.id).second) continue;
      const json task{{"kind", design.kind},
                      {"data", absolute(design.data).string()},
                      {"hash", runner.get_data_hash()},
                      {"id", cell.id},
                      {"settings", cell.settings},
                      {"seed", cell.seed}};
      const auto bytes = json::to_cbor(task);
      tasks.emplace_back(bytes.begin(), bytes.end());
      cells.push_back(std::move(cell));
    }
  }
  Progress progress("Cells", cells.size());
  executor(tasks, [&](const TaskResult& task_result) {
    auto& cell = cells.at(task_result.task_index);
    if (task_result.error.empty()) {
      parse_cell_result(task_result.result, cell);
    } else {
      mark_cell_failed(cell, task_result.error);
    }
    runner.save_cell(cell);
    progress.advance();
  });
}

StudyWorker::StudyWorker(std::filesystem::path directory, ExternalLearners external_learners)
    : directory_(std::move(directory)), external_learners_(std::move(external_learners)) {}

std::string StudyWorker::execute_task(std::string_view task) {
  const auto fields = json::from_cbor(task);
  StudyCell cell{
      .id = fields.at("id"), .settings = fields.at("settings"), .seed = fields.at("seed")};
  std::unique_lock lock(mutex_);
  if (!kind_) {
    const StudyDesign design{.kind = fields.at("kind"),
                             .data = fields.at("data").get<std::string>()};
    auto kind = make_study_kind(design, external_learners_);
    kind->require_data();
    if (kind->compute_data_hash() != fields.at("hash")) {
      throw Error(design.data, "this is not the data that the study was started with");
    }
    kind_ = std::move(kind);
  }
  if (kind_->runs_cells_in_parallel()) {
    kind_->load_shared_data(cell.settings);
    lock.unlock();
  }
  execute_cell(cell, *kind_, directory_);
  remove_all(directory_ / "work" / cell.id);
  return serialize_cell_result(cell);
}

}  // namespace vulnlore::study
