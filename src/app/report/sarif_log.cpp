#include "app/report/sarif_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "app/commands/version.hpp"
#include "base/hash.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"
#include "source/forge/forge.hpp"

namespace vulnlore::report {
namespace {

using table::Cell;
using table::List;
using table::Object;

/// GitHub accepts 10 MB after gzip. Paths and messages may be incompressible; the rest of a result
/// compresses to under 40 bytes.
constexpr std::size_t max_text_bytes = 8'800'000;
constexpr std::size_t max_notice_count = 100;

// An initializer list would copy the nested values.
List wrap_in_list(Cell item) {
  List list;
  list.items.push_back(std::move(item));
  return list;
}

Object wrap_in_object(std::string name, Cell value) {
  Object object;
  object.members.emplace_back(std::move(name), std::move(value));
  return object;
}

/// Escapes square brackets and braces, which SARIF interprets as links and placeholders.
std::string escape_sarif_message(std::string_view message) {
  std::string escaped;
  for (const char c : escape_control_characters(message)) {
    if (c == '[' || c == ']' || c == '\\') escaped += '\\';
    if (c == '{' || c == '}') escaped += c;
    escaped += c;
  }
  return escaped;
}

Object make_message(std::string_view message) {
  return wrap_in_object("text", escape_sarif_message(message));
}

std::size_t count_text_bytes(std::string_view message, const std::string& path) {
  return escape_sarif_message(message).size() + forge::percent_encode_path(path).size();
}

Object make_rule_object(const SarifRule& rule) {
  return {{{"id", rule.id},
           {"name", rule.name},
           {"shortDescription", wrap_in_object("text", rule.summary)},
           {"fullDescription", wrap_in_object("text", rule.description)},
           {"help", Object{{{"text", rule.help}, {"markdown", rule.help}}}},
           {"defaultConfiguration", wrap_in_object("level", rule.level)},
           {"properties", Object{{{"tags", rule.tags}, {"precision", rule.precision}}}}}};
}

Object make_location(const std::string& path, std::uint64_t first_line, std::uint64_t last_line) {
  const Object artifact{
      {{"uri", forge::percent_encode_path(path)}, {"uriBaseId", std::string("%SRCROOT%")}}};
  const Object region{{{"startLine", first_line}, {"endLine", last_line}}};
  return wrap_in_object("physicalLocation",
                        Object{{{"artifactLocation", artifact}, {"region", region}}});
}

List make_code_flows(const std::vector<SarifStep>& steps) {
  List locations;
  for (const auto& step : steps) {
    auto location = make_location(step.path, step.line, step.line);
    location.members.emplace_back("message", make_message(step.message));
    locations.items.emplace_back(wrap_in_object("location", std::move(location)));
  }
  return wrap_in_list(wrap_in_object(
      "threadFlows", wrap_in_list(wrap_in_object("locations", std::move(locations)))));
}

}  // namespace

bool SarifLog::add_result(const SarifResult& result) {
  text_bytes_ += count_text_bytes(result.message, result.path);
  for (const auto& step : result.steps) text_bytes_ += count_text_bytes(step.message, step.path);
  if (results_.items.size() == max_result_count || text_bytes_ > max_text_bytes) return false;
  const auto hash = hash_bytes(result.fingerprint_key, hash_bytes(result.path));
  const auto fingerprint = fmt::format("{:016x}:{}", hash, ++occurrence_counts_[hash]);
  Object object{
      {{"ruleId", result.rule.id},
       {"level", result.rule.level},
       {"message", make_message(result.message)},
       {"locations", wrap_in_list(make_location(result.path, result.first_line, result.last_line))},
       {"partialFingerprints", wrap_in_object("primaryLocationLineHash", fingerprint)}}};
  if (!result.steps.empty())
    object.members.emplace_back("codeFlows", make_code_flows(result.steps));
  results_.items.emplace_back(std::move(object));
  return true;
}

std::string SarifLog::render(const std::vector<SarifRule>& rules, std::vector<std::string> notices,
                             std::size_t total_result_count) {
  notices.resize(std::min(notices.size(), max_notice_count));
  if (results_.items.size() < total_result_count) {
    notices.push_back(fmt::format("Only the first {} of {} fit GitHub's limits on SARIF",
                                  fmt::group_digits(results_.items.size()),
                                  format_count(total_result_count, "result")));
    log_warning(notices.back());
  }
  List notifications;
  for (const auto& notice : notices)
    notifications.items.emplace_back(
        Object{{{"level", std::string("note")}, {"message", make_message(notice)}}});

  const Object driver{
      {{"name", std::string("vulnlore")},
       {"semanticVersion", std::string(commands::get_version())},
       {"rules", table::make_list(rules | std::views::transform(make_rule_object))}}};
  const Object invocation{
      {{"executionSuccessful", true}, {"toolExecutionNotifications", notifications}}};
  Object run{
      {{"tool", wrap_in_object("driver", driver)}, {"invocations", wrap_in_list(invocation)}}};
  run.members.emplace_back("results", std::move(results_));
  Object log{{{"$schema", std::string("https://json.schemastore.org/sarif-2.1.0.json")},
              {"version", std::string("2.1.0")}}};
  log.members.emplace_back("runs", wrap_in_list(std::move(run)));
  return table::to_json(std::move(log)) + '\n';
}

}  // namespace vulnlore::report
