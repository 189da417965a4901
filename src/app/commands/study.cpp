#include "app/commands/study.hpp"

#include <algorithm>

#include "app/commands/diagnostic_recorder.hpp"
#include "app/study/remote.hpp"
#include "base/error.hpp"

namespace vulnlore::commands {

namespace {

study::StudyDesign load_design(const StudyOptions& options) {
  auto design = study::read_design(options.design);
  if (!options.data.empty()) design.data = options.data;
  return design;
}

study::StudyDesign select_experiments(study::StudyDesign design, const StudyOptions& options) {
  for (const auto& name : options.only) {
    if (!std::ranges::contains(design.experiments, name, &study::Experiment::name))
      throw Error(options.design, "has no experiment named " + name);
  }
  std::erase_if(design.experiments, [&](const study::Experiment& experiment) {
    return !options.only.empty() && !std::ranges::contains(options.only, experiment.name);
  });
  return design;
}

}  // namespace

Result<std::vector<ExperimentCells>> list_study_cells(const StudyOptions& options) {
  DiagnosticRecorder recorder;
  const auto design = load_design(options);
  const auto selected = select_experiments(design, options);
  const auto kind = study::make_study_kind(design, options.external_learners);
  const study::StudyRunner runner(design, *kind, options.output, options.seed);
  std::vector<ExperimentCells> experiments;
  experiments.reserve(selected.experiments.size());
  for (const auto& experiment : selected.experiments)
    experiments.push_back({experiment.name, runner.load_cells(experiment)});
  return recorder.make_result(std::move(experiments));
}

Result<study::CellCounts> run_study(const StudyOptions& options) {
  DiagnosticRecorder recorder;
  const auto design = load_design(options);
  const auto selected = select_experiments(design, options);
  const auto kind = study::make_study_kind(design, options.external_learners);
  study::StudyRunner runner(design, *kind, options.output, options.seed);

  if (options.output.empty())
    throw Error("-o DIR is required: the output directory for the results");
  kind->require_data();
  auto remaining_cell_count = options.max_cells.value_or(SIZE_MAX);
  auto cell_counts = study::write_study_report(design, *kind, runner, options.output);
  if (options.executor) {
    study::distribute_cells(selected, runner, remaining_cell_count, options.executor);
    cell_counts = study::write_study_report(design, *kind, runner, options.output);
  } else {
    runner.run_experiments(selected.experiments, remaining_cell_count, [&] {
      cell_counts = study::write_study_report(design, *kind, runner, options.output);
    });
  }
  return recorder.make_result(cell_counts, get_status(cell_counts.failed));
}

}  // namespace vulnlore::commands
