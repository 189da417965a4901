#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "app/report/review_formats.hpp"
#include "app/report/review_summary.hpp"
#include "app/report/sarif_log.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

constexpr std::size_t max_name_bytes = 200;

const SarifRule priority_rule{
    "review-priority", "ReviewPriority", "Function worth a security review",
    "This function ranks high on what was typical of code that later needed a security fix: its "
    "size, its words, its position in the call graph, and its history. A rank is not a finding.",
    "Read the function with an attacker's input in mind, starting from the reasons in the message. "
    "Then run `vulnlore mark FILE:LINE` and commit the marks file: the function stays off the list "
    "until its code changes."};

const SarifRule reverted_fix_rule{
    "reverted-fix", "RevertedFix", "Change undoes lines of a security fix",
    "The change removes or rewrites lines that an earlier security fix wrote.",
    "Read the commit that the message names, with `git show COMMIT`, and check that the new code "
    "still prevents what it fixed. If it does not, put the lines back."};

/// Keys that are stable across edits to a unit, so that code scanning tracks one alert.
class AlertKeys {
 public:
  explicit AlertKeys(const ranker::Ranking& ranking) : ranking_(ranking) {}

  const std::string& get_key(std::uint32_t function) {
    const auto& function_ref = ranking_.features.function_refs[function];
    auto& keys = keys_by_file_[function_ref.file_index];
    if (keys.empty()) {
      std::unordered_map<std::string, std::size_t> duplicate_counts;
      for (const auto& unit : ranking_.get_file(function).summary.functions) {
        const auto declaration = fmt::format("{} {} {}", unit.scope, unit.name, unit.signature);
        keys.push_back(fmt::format("{} {}", declaration, duplicate_counts[declaration]++));
      }
    }
    return keys[function_ref.function_index];
  }

 private:
  const ranker::Ranking& ranking_;
  std::unordered_map<std::uint32_t, std::vector<std::string>> keys_by_file_;
};

SarifResult make_priority_result(const pipeline::Review& review, std::uint32_t function,
                                 AlertKeys& keys) {
  const auto& summary = review.ranking.get_summary(function);
  auto reasons = review.format_alerts(function);
  for (auto& reason : review.get_reason_texts(function)) reasons.push_back(std::move(reason));
  SarifResult result{priority_rule,
                     fmt::format("{} ranks {} of {} for review{}{}.",
                                 add_single_quotes(truncate_text(summary.name, max_name_bytes)),
                                 review.ranks[function], review.order.size(),
                                 reasons.empty() ? "" : ": ", fmt::join(reasons, "; ")),
                     review.ranking.get_file(function).path,
                     summary.start_line,
                     summary.end_line,
                     keys.get_key(function)};
  if (review.branch) {
    const auto& change = review.branch->functions.at(function);
    result.first_line = change.first_line;
    result.last_line = change.last_line;
  }
  return result;
}

}  // namespace

std::string render_sarif_log(const pipeline::Review& review) {
  SarifLog results;
  AlertKeys keys(review.ranking);
  std::size_t total_result_count = review.listed.size();
  if (review.branch) {
    for (const auto& reverted_fix : review.branch->reverted.found) {
      const auto line = std::max(reverted_fix.line, 1U);
      const auto function_key =
          reverted_fix.function ? keys.get_key(*reverted_fix.function) : reverted_fix.name;
      results.add_result({reverted_fix_rule, describe_reverted_fix(reverted_fix, add_single_quotes),
                          reverted_fix.path, line, line,
                          reverted_fix.fix.commit.to_hex() + function_key});
      ++total_result_count;
    }
  }
  for (const auto function : review.listed) {
    if (!results.add_result(make_priority_result(review, function, keys))) break;
  }

  return results.render({priority_rule, reverted_fix_rule},
                        format_callouts(review, add_single_quotes), total_result_count);
}

}  // namespace vulnlore::report
