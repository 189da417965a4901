#include "scan/pipeline/review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

namespace vulnlore::pipeline {

using State = marks::MarkStatus::State;

void Review::compute_ranks() {
  order = ranker::sort_by_score(ranking);
  ranks.resize(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) ranks[order[i]] = i + 1;
}

void Review::set_marks(std::vector<marks::Mark> oldest_first) {
  marks = std::move(oldest_first);
  mark_statuses = marks::resolve_marks(marks, identities);
  for (std::size_t i = 0; i < mark_statuses.size(); ++i) {
    if (mark_statuses[i].state == State::superseded) continue;
    for (const auto function_ref : mark_statuses[i].function_refs)
      mark_indices[branch::get_function_index(ranking, function_ref)] = i;
  }
}

const marks::Mark* Review::find_mark(std::uint32_t function, State state) const {
  const auto entry = mark_indices.find(function);
  if (entry == mark_indices.end() || mark_statuses[entry->second].state != state) return nullptr;
  return &marks[entry->second];
}

bool Review::is_in_scope(std::uint32_t function) const {
  return !branch || branch->functions.contains(function);
}

bool Review::needs_review(std::uint32_t function) const {
  if (!is_in_scope(function)) return false;
  const auto* mark = find_mark(function, State::valid);
  // Reverting a fix can restore code that was marked before the vulnerability was known.
  return mark == nullptr || mark->needs_fix() || !get_reverted_fixes(function).empty();
}

std::vector<const branch::RevertedFix*> Review::get_reverted_fixes(std::uint32_t function) const {
  std::vector<const branch::RevertedFix*> reverted_fixes;
  if (!branch) return reverted_fixes;
  for (const auto& reverted_fix : branch->reverted.found) {
    if (reverted_fix.function == function) reverted_fixes.push_back(&reverted_fix);
  }
  return reverted_fixes;
}

const Explanation& Review::get_explanation(std::uint32_t function) const {
  static const Explanation empty_explanation;
  const auto found = explanations.find(function);
  return found != explanations.end() ? found->second : empty_explanation;
}

std::vector<std::string> Review::get_reason_texts(std::uint32_t function) const {
  std::vector<std::string> texts;
  for (const auto& reason : get_explanation(function).reasons) texts.push_back(reason.text);
  return texts;
}

std::vector<std::string> Review::format_alerts(std::uint32_t function) const {
  std::vector<std::string> alerts;
  for (const auto* reverted_fix : get_reverted_fixes(function)) {
    alerts.push_back("undoes security fix " + reverted_fix->fix.commit.to_short_hex());
  }
  if (const auto* mark = find_mark(function, State::lapsed)) {
    alerts.push_back(fmt::format("mark lapsed: changed since it was marked {}", mark->verdict));
  }
  if (const auto* mark = find_mark(function, State::valid)) {
    alerts.push_back("marked " + mark->verdict);
  }
  return alerts;
}

std::string Review::format_percentile(std::uint32_t function) const {
  const double percent = 100.0 * ranks[function] / ranks.size();
  return fmt::format("top {}%", percent < 1 ? std::ceil(10 * percent) / 10 : std::ceil(percent));
}

namespace {

std::vector<std::string> evaluate_top_gate(const Review& review, double percent) {
  const auto top_count =
      static_cast<std::size_t>(std::ceil(percent * static_cast<double>(review.order.size()) / 100));
  std::size_t unreviewed_count = 0;
  std::size_t needs_fix_count = 0;
  bool has_only_functions = true;
  for (const auto function : std::span(review.order).first(top_count)) {
    if (!review.needs_review(function)) continue;
    const auto* mark = review.find_mark(function, State::valid);
    ++(mark != nullptr && mark->needs_fix() ? needs_fix_count : unreviewed_count);
    has_only_functions &= review.ranking.get_summary(function).kind == syntax::UnitKind::function;
  }
  const std::string noun = has_only_functions ? "function" : "unit";
  std::vector<std::string> failures;
  if (unreviewed_count > 0) {
    failures.push_back(fmt::format(
        "{} in the top {}%",
        format_count(unreviewed_count, (review.branch ? "changed " : "unmarked ") + noun),
        percent));
  }
  if (needs_fix_count > 0) {
    failures.push_back(fmt::format("{} marked needs-fix in the top {}%",
                                   format_count(needs_fix_count, noun), percent));
  }
  return failures;
}

}  // namespace

std::vector<std::string> evaluate_gates(const Review& review, const marks::Gates& gates) {
  std::vector<std::string> failures;
  if (gates.top_percent) failures = evaluate_top_gate(review, *gates.top_percent);
  if (!review.branch) return failures;

  const auto& branch = *review.branch;
  if (gates.reverted_fix && !branch.reverted.found.empty()) {
    failures.emplace_back("the branch undoes lines of an earlier security fix");
  } else if (gates.reverted_fix && branch.reverted.is_incomplete) {
    throw Error("--fail-on reverted-fix needs the whole history; this clone is shallow or partial");
  }
  if (gates.is_any_enabled() && !branch.hidden_files.empty()) {
    failures.push_back(fmt::format("the branch takes {} out of the scan",
                                   format_count(branch.hidden_files.size(), "file")));
  }
  return failures;
}

}  // namespace vulnlore::pipeline
