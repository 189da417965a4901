#include "scan/pipeline/scan_plan.hpp"

#include "base/logging.hpp"
#include "scan/branch/branch.hpp"

namespace vulnlore::pipeline {
namespace {

codebase::Codebase open_codebase(const ScanRequest& request) {
  return codebase::Codebase::open(request.path, request.revision, request.selection);
}

/// The request overrides the settings, except that exclude patterns are concatenated.
void apply_settings(ScanPlan& plan) {
  const auto file = marks::read_project_file(marks::settings_file, plan.codebase, plan.base);
  if (file.text.empty()) return;
  const auto settings = marks::parse_settings(file);
  plan.has_settings = true;

  auto& request = plan.request;
  if (plan.base && !request.gates.is_any_enabled()) request.gates = settings.gates;
  if (auto& rows = request.rows; !plan.base && !rows.all && !rows.top && !rows.budget) {
    rows.top = settings.top;
    rows.budget = settings.budget;
  }
  const auto& configured = settings.selection;
  if (configured.include.empty() && configured.exclude.empty() && configured.use_default_excludes) {
    return;
  }
  auto& selection = request.selection;
  if (selection.include.empty()) selection.include = configured.include;
  selection.exclude.insert(selection.exclude.begin(), configured.exclude.begin(),
                           configured.exclude.end());
  selection.use_default_excludes &= configured.use_default_excludes;
  plan.codebase = open_codebase(request);
}

void read_marks(ScanPlan& plan) {
  constexpr std::size_t max_warning_count = 20;
  const auto report_error = [&](const Error& error) {
    if (++plan.invalid_mark_count <= max_warning_count) log_warning(error.what());
  };
  try {
    plan.marks = marks::parse_marks(
        marks::read_project_file(marks::marks_file, plan.codebase, plan.base), report_error);
  } catch (const Error& error) {
    report_error(error);
  }
}

}  // namespace

ScanPlan make_scan_plan(ScanRequest request) {
  request.selection.base_revision = request.base_revision;
  request.selection.fills_sparse_checkout = !request.base_revision.empty();
  request.selection.units = syntax::Units::all;
  ScanPlan plan{
      .scorer = load_scorer(request.model), .request = request, .codebase = open_codebase(request)};
  if (!request.base_revision.empty()) {
    plan.base = branch::find_branch_base(plan.codebase, request.base_revision);
  }
  if (request.use_settings) apply_settings(plan);
  if (request.use_marks) read_marks(plan);
  if (!request.fix_lists.empty()) {
    const auto& repository = plan.codebase.get_repository();
    if (!repository) throw Error(request.path, "--fixes needs a git repository");
    plan.known_fixes = read_known_fixes(request.fix_lists, *repository);
  }
  return plan;
}

}  // namespace vulnlore::pipeline
