#include "app/commands/study.hpp"
#include "app/registry/declarations.hpp"
#include "app/report/cell_report.hpp"

namespace vulnlore::registry {
namespace {

struct StudyArguments : commands::StudyOptions {
  bool dry_run = false;
};

void declare_study_options(OptionSet& set, StudyArguments& options) {
  set.add_option("FILE", options.design, "The design, in YAML").require_value();
  set.add_output_path(options.output, "The directory for the cells and the report")
      .set_placeholder("DIR");
  set.add_option("--data", options.data, "Overrides the design's data path")
      .set_placeholder("PATH");
  set.add_option("--only", options.only, "Run only this experiment; may be repeated")
      .set_placeholder("NAME");
  set.add_option("--max-cells", options.max_cells, "Stop after N cells").set_placeholder("N");
  set.add_option("--dry-run", options.dry_run, "List the cells and their states");
  set.add_format();
}

Status handle_study(StudyArguments& options, const Invocation& invocation) {
  options.executor = invocation.extensions.executor;
  if (const auto* learners = invocation.extensions.external_learners)
    options.external_learners = *learners;
  if (!options.dry_run) {
    const auto result = commands::run_study(options);
    report::log_study_summary(result.value, options.output);
    return result.status;
  }
  Destination destination(invocation.output);
  const auto result = commands::list_study_cells(options);
  report::write_study_cells(destination, result.value);
  destination.commit();
  return result.status;
}

}  // namespace

void add_study_command(Command& root) {
  root.add_command({"study", "Run an experiment design and write its report",
                    "vulnlore study design.yaml --data ner_data -o results"},
                   declare_study_options, handle_study);
}

}  // namespace vulnlore::registry
