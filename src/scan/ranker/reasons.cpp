#include "scan/ranker/reasons.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"
#include "scan/features/history_signals.hpp"
#include "scan/ranker/top_terms.hpp"

namespace vulnlore::ranker {
namespace {

using features::Signal;

constexpr std::size_t max_reason_count = 3;
/// A logit contribution below 0.05 changes the odds by less than about 5%.
constexpr float min_contribution = 0.05;

/// Inputs for formatting the reasons of one function.
struct ReasonFacts {
  const index::FunctionSummary& function;
  const features::Signals& signals;
  features::ChangeStatistics function_record;
  features::ChangeStatistics file_record;
};

/// A group of correlated signals, reported as one reason. `format_text` returns "" to omit the
/// reason.
struct ReasonTopic {
  std::string_view name;
  std::vector<Signal> signals;
  std::string (*format_text)(const ReasonFacts&);
};

std::string format_occurrence_count(std::size_t count) {
  return count == 1 ? "once" : format_count(count, "time");
}

std::string format_size_reason(const ReasonFacts& facts) {
  const auto& shape = facts.function.counts;
  auto text = format_count(facts.function.get_line_count(), "line");
  if (shape.branch_count > 0) text += ", " + format_count(shape.branch_count, "branch", "branches");
  if (shape.loop_count > 0) text += ", " + format_count(shape.loop_count, "loop");
  return text;
}

std::string format_arithmetic_reason(const ReasonFacts& facts) {
  const auto& shape = facts.function.counts;
  std::vector<std::string> parts;
  if (shape.subscript_count > 0)
    parts.push_back(format_count(shape.subscript_count, "indexed access", "indexed accesses"));
  if (shape.arithmetic_count > 0)
    parts.push_back(format_count(shape.arithmetic_count, "arithmetic operation"));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string format_input_reason(const ReasonFacts& facts) {
  const auto distance = static_cast<std::size_t>(facts.signals[Signal::input_distance]);
  if (distance == 0) return "reads or parses input";
  return distance > 2 ? "" : format_count(distance, "call") + " away from code that reads input";
}

std::string format_change_reason(const features::ChangeStatistics& record) {
  if (record.two_year_change_count > 0) {
    return fmt::format("changed {} in two years",
                       format_occurrence_count(record.two_year_change_count));
  }
  return record.change_count > 0 ? "changed " + format_occurrence_count(record.change_count) : "";
}

std::string format_fix_reason(const features::ChangeStatistics& record) {
  if (record.security_fix_count > 0) {
    return format_count(record.security_fix_count, "earlier security fix",
                        "earlier security fixes");
  }
  if (record.hardening_count == 0) return "";
  return format_count(record.hardening_count, "earlier fix", "earlier fixes") +
         " for crashes or missing checks";
}

std::string get_text_if(bool condition, std::string text) {
  return condition ? std::move(text) : "";
}

const std::vector<ReasonTopic>& get_reason_topics() {
  using enum Signal;
  static const std::vector<ReasonTopic> reason_topics = {
      {"size", {line_count, line_count_rank, token_count, callee_count}, format_size_reason},
      {"arithmetic", {arithmetic_count, subscript_count}, format_arithmetic_reason},
      {"input", {input_distance}, format_input_reason},
      {"callers",
       {caller_count},
       [](const ReasonFacts& facts) {
         return "called from " + format_count(facts.signals[caller_count], "function");
       }},
      {"unusual",
       {mean_idf},
       [](const ReasonFacts&) -> std::string {
         return "uses names that are rare in this codebase";
       }},
      {"changes",
       {change_count, decayed_churn_rank},
       [](const ReasonFacts& facts) { return format_change_reason(facts.function_record); }},
      {"changes",
       {file_decayed_churn_rank},
       [](const ReasonFacts& facts) {
         return get_text_if(facts.file_record.change_count > 0,
                            "its file " + format_change_reason(facts.file_record));
       }},
      // A function's own earlier fixes account for most of its `fix_similarity_rank`.
      {"earlier fixes",
       {security_fixes, fix_similarity_rank},
       [](const ReasonFacts& facts) {
         const auto fix_text = format_fix_reason(facts.function_record);
         return fix_text.empty() ? "resembles code that was fixed or hardened here" : fix_text;
       }},
      {"earlier fixes",
       {file_security_fixes, neighbor_fix_activity_rank, directory_fix_activity_rank},
       [](const ReasonFacts& facts) -> std::string {
         if (facts.file_record.hardening_count > facts.function_record.hardening_count)
           return format_fix_reason(facts.file_record) + " in its file";
         return "near code that was fixed or hardened";
       }},
  };
  return reason_topics;
}

}  // namespace

Explainer::Explainer(const Ranker& ranker, const Ranking& ranking)
    : ranker_(ranker), ranking_(ranking), file_phrases_(ranking.code_index.files.size()) {
  const auto& rows = ranking.features.signals;
  for (std::size_t i = 0; i < features::signal_count; ++i) {
    double sum = 0;
    for (const auto& row : rows) sum += compute_signed_log(row.values[i]);
    means_.values[i] = static_cast<float>(sum / rows.size());
  }
}

const std::string& Explainer::get_file_phrase(std::size_t file_index) const {
  auto& [once_flag, text] = file_phrases_[file_index];
  std::call_once(once_flag, [&] {
    const auto& summary = ranking_.code_index.files[file_index].summary;
    std::vector<std::uint32_t> term_indices;
    for (const auto& function : summary.functions) {
      term_indices.insert(term_indices.end(), function.terms.begin(), function.terms.end());
    }
    const auto words =
        format_term_phrase(select_top_terms(ranker_, summary.vocabulary, term_indices));
    text = get_text_if(!words.empty(), "its file " + words);
  });
  return text;
}

float Explainer::compute_contribution(std::size_t function, Signal signal) const {
  const auto& features = ranking_.features;
  return ranker_.get_signal_model(features).weights[signal] *
         (compute_signed_log(features.signals[function][signal]) - means_[signal]);
}

std::vector<Reason> Explainer::compute_reasons(std::size_t function) const {
  ReasonFacts facts{ranking_.get_summary(function), ranking_.features.signals[function]};
  if (const auto& change_history = ranking_.change_history) {
    const auto& function_ref = ranking_.features.function_refs[function];
    facts.function_record = features::compute_change_statistics(
        change_history->files[function_ref.file_index].span_changes[function_ref.function_index],
        *change_history);
    facts.file_record = features::compute_change_statistics(
        change_history->files[function_ref.file_index].changes, *change_history);
  }
  std::vector<Reason> reasons;
  add_word_reasons(function, reasons);
  for (const auto& topic : get_reason_topics()) {
    float sum = 0;
    for (const auto signal : topic.signals) sum += compute_contribution(function, signal);
    if (sum >= min_contribution) reasons.push_back({topic.name, topic.format_text(facts), {}, sum});
  }
  std::erase_if(reasons, [](const Reason& reason) { return reason.text.empty(); });
  std::ranges::stable_sort(reasons, std::greater(), &Reason::contribution);
  reasons.resize(std::min(reasons.size(), max_reason_count));
  return reasons;
}

void Explainer::add_word_reasons(std::size_t function, std::vector<Reason>& reasons) const {
  const auto& file = ranking_.get_file(function);
  if (const float word_contribution = compute_contribution(function, Signal::term_score);
      word_contribution >= min_contribution) {
    const auto terms =
        select_top_terms(ranker_, file.summary.vocabulary, ranking_.get_summary(function).terms);
    auto& reason = reasons.emplace_back(Reason{
        .topic = "words", .text = format_term_phrase(terms), .contribution = word_contribution});
    for (const auto& term : terms) reason.terms.emplace_back(term.spelling);
  }
  if (const float file_contribution = compute_contribution(function, Signal::file_term_score);
      file_contribution >= min_contribution) {
    reasons.push_back({"words",
                       get_file_phrase(ranking_.features.function_refs[function].file_index),
                       {},
                       file_contribution});
  }
}

}  // namespace vulnlore::ranker
