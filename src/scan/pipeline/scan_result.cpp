#include "scan/pipeline/scan_result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scan/pipeline/function_selection.hpp"
#include "source/syntax/language_detection.hpp"

namespace vulnlore::pipeline {
namespace {

/// Throws if `coverage`, of a scan with no units, lists an excluded or skipped source file. The
/// scanned code controls its settings and ignore files, which must not be able to pass a gate.
void reject_emptied_gate(const codebase::Coverage& coverage) {
  const auto may_have_units = [](const std::string& path) {
    return path.ends_with('/') || syntax::may_be_source(path);
  };
  for (const auto* groups : {&coverage.excluded, &coverage.skipped}) {
    for (const auto& [reason, paths] : *groups) {
      const auto path = std::ranges::find_if(paths, may_have_units);
      if (path == paths.end() || reason.starts_with("not source")) continue;
      throw Error(fmt::format(
          "the gate has no code to check: all source files are left out, such as '{}' ({})", *path,
          reason));
    }
  }
}

}  // namespace

ScanResult::ScanResult(ScanPlan plan)
    : plan_(std::move(plan)),
      cache_(plan_.request.use_cache),
      identities_(plan_.codebase, cache_),
      ranking_(rank_codebase()),
      log_(ranking_.change_history ? plan_.scorer->get_commit_log() : nullptr),
      fix_blame_(plan_.codebase, cache_, plan_.known_fixes.commits, log_),
      review_{plan_.codebase, ranking_, identities_, fix_blame_, log_} {
  const auto& request = plan_.request;
  identities_.attach_index(ranking_.code_index);
  review_.compute_ranks();
  review_.set_marks(std::move(plan_.marks));
  if (plan_.base) {
    const auto base =
        codebase::Codebase::open(request.path, plan_.base->to_hex(), request.selection);
    review_.branch = branch::compare_with_base(base, plan_.codebase, ranking_, fix_blame_);
  }
  review_.failures = evaluate_gates(review_, request.gates);
  if (request.gates.is_any_enabled() && review_.failures.empty() && review_.order.empty()) {
    reject_emptied_gate(ranking_.code_index.coverage);
  }
  review_.listed = select_functions(review_, request.rows);
  explain_rows();
}

ranker::Ranking ScanResult::rank_codebase() {
  // An interactive report can mark any unit in scope, so it needs the identities of all files.
  std::vector<bool> needs_identities(plan_.codebase.get_files().size(),
                                     plan_.request.rows.is_interactive && !plan_.base);
  for (const auto file : marks::find_marked_files(plan_.marks, plan_.codebase)) {
    if (file) needs_identities[*file] = true;
  }
  auto* analysis = identities_.prepare_analysis(
      [flags = std::move(needs_identities)](std::size_t file) -> bool { return flags[file]; });
  return plan_.scorer->rank_codebase(
      {plan_.codebase, cache_, plan_.known_fixes.commits, {analysis}});
}

void ScanResult::explain_rows() {
  const auto& scorer = *plan_.scorer;
  const bool explains_all = plan_.request.rows.is_interactive && scorer.has_fast_explanations();
  auto functions = explains_all ? review_.order : review_.listed;
  std::erase_if(functions, [&](std::uint32_t function) { return !review_.is_in_scope(function); });
  auto explanations = scorer.explain_functions(plan_.codebase, ranking_, functions);
  for (std::size_t i = 0; i < functions.size(); ++i) {
    review_.explanations[functions[i]] = std::move(explanations[i]);
  }
}

std::set<std::string_view> ScanResult::find_unmeasured_languages() const {
  const auto& file_counts = ranking_.code_index.coverage.files_by_language;
  std::set<std::string_view> unmeasured;
  for (const auto& language : syntax::get_languages()) {
    if (file_counts.contains(std::string(language.display_name)) &&
        !std::ranges::contains(plan_.scorer->get_measured_families(), language.family)) {
      unmeasured.insert(language.display_name);
    }
  }
  return unmeasured;
}

}  // namespace vulnlore::pipeline
