#include "app/commands/flows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "analysis/dataflow/analysis.hpp"
#include "analysis/resolution/program_loader.hpp"
#include "analysis/rules/rule_set.hpp"
#include "app/commands/diagnostic_recorder.hpp"
#include "base/error.hpp"
#include "scan/branch/branch.hpp"

namespace vulnlore::commands {
namespace {

namespace fs = std::filesystem;

struct Revision {
  resolution::LoadedProgram loaded;
  std::vector<entry_points::EntryPoint> entry_points;

  [[nodiscard]] ProgramSummary make_summary() const {
    return {loaded.coverage, loaded.program.get_statistics(), entry_points.size()};
  }
};

/// Analyzes the selected revision and the branch's base with the same rules and file selection.
class Analyzer {
 public:
  explicit Analyzer(const ProgramOptions& options)
      : options_(options),
        source_(prepare_source(options)),
        rules_(rules::load_rules(options.rule_directories)),
        codebase_(source_.open_codebase()) {
    if (!options.since.empty())
      source_.revision = branch::find_branch_base(codebase_, options.since).to_hex();
  }

  [[nodiscard]] const rules::RuleSet& get_rules() const { return rules_; }
  [[nodiscard]] const codebase::Codebase& get_codebase() const { return codebase_; }
  [[nodiscard]] Revision analyze_head() const { return analyze_codebase(codebase_); }
  [[nodiscard]] Revision analyze_base() const { return analyze_codebase(source_.open_codebase()); }

 private:
  static SourceOptions prepare_source(const ProgramOptions& options) {
    if (!options.fail_on.empty() && options.since.empty())
      throw Error("--fail-on requires --since");
    auto source = options.source;
    source.selection.units = syntax::Units::all;
    source.selection.fills_sparse_checkout = !options.since.empty();
    source.selection.base_revision = options.since;
    return source;
  }

  [[nodiscard]] Revision analyze_codebase(const codebase::Codebase& codebase) const {
    storage::Cache cache(!options_.no_cache);
    Revision revision{resolution::load_program(codebase, cache)};
    revision.entry_points =
        entry_points::find_entry_points(revision.loaded.program, rules_, options_.exported);
    return revision;
  }

  const ProgramOptions& options_;
  /// After construction, `source_.revision` is the branch's base revision.
  SourceOptions source_;
  rules::RuleSet rules_;
  codebase::Codebase codebase_;
};

rules::WeaknessSet parse_weaknesses(std::span<const std::string> names) {
  if (names.empty()) return rules::all_weaknesses;
  rules::WeaknessSet weaknesses = 0;
  for (const auto& name : names) {
    const auto selected = rules::parse_weakness_filter(name);
    if (selected == 0) {
      std::string supported;
      for (const auto& info : rules::get_weaknesses())
        supported += fmt::format("{}{} ({})", supported.empty() ? "" : ", ", info.name, info.id);
      throw Error(
          fmt::format("--cwe: no sink rules for '{}'; expected one of {}", name, supported));
    }
    weaknesses |= selected;
  }
  return weaknesses;
}

/// The path in `target` is relative to the codebase root (as in output) or the working directory.
std::pair<std::string, std::uint32_t> parse_target(std::string_view target,
                                                   const codebase::Codebase& codebase) {
  const auto colon = target.rfind(':');
  const auto* const end = target.data() + target.size();
  std::uint32_t line = 0;
  if (colon == std::string_view::npos ||
      std::from_chars(&target[colon] + 1, end, line).ptr != end || line == 0)
    throw Error(fmt::format("--to: expected FILE:LINE, got '{}'", target));
  const auto file = fs::path(target.substr(0, colon)).lexically_normal();
  if (codebase.get_root().empty() ||
      std::ranges::contains(codebase.get_files(), file.string(), &codebase::SourceFile::path) ||
      !fs::exists(file))
    return {file.string(), line};
  return {fs::proximate(file, codebase.get_root()).string(), line};
}

Status apply_gates(const ProgramOptions& options,
                   std::span<const branch::ChangedEntryPoint> changes, std::size_t new_flow_count,
                   ProgramSummary& summary) {
  const auto check_gate = [&](const std::string& gate, bool has_findings) {
    if (has_findings && std::ranges::contains(options.fail_on, gate))
      summary.failed_gates.push_back(gate);
  };
  check_gate("new-flow", new_flow_count > 0);
  check_gate("new-entry-point", std::ranges::any_of(changes, &branch::ChangedEntryPoint::is_new));
  check_gate("removed-guard", std::ranges::any_of(changes, [](const auto& change) {
               return !change.removed_guards.empty();
             }));
  return summary.failed_gates.empty() ? Status::success : Status::findings;
}

}  // namespace

Result<EntryPointList> list_entry_points(const ProgramOptions& options) {
  DiagnosticRecorder recorder;
  const Analyzer analyzer(options);
  EntryPointList list;
  auto head = analyzer.analyze_head();
  list.summary = head.make_summary();
  if (options.since.empty()) {
    for (auto& entry_point : head.entry_points)
      list.entry_points.push_back({std::move(entry_point)});
  } else {
    list.entry_points =
        branch::find_changed_entry_points(analyzer.analyze_base().entry_points, head.entry_points);
  }
  const auto status = apply_gates(options, list.entry_points, 0, list.summary);
  return recorder.make_result(std::move(list), status);
}

Result<FlowList> list_flows(const FlowsOptions& options) {
  DiagnosticRecorder recorder;
  const auto weaknesses = parse_weaknesses(options.weaknesses);
  const Analyzer analyzer(options);
  // Only one revision's program is in memory at a time.
  const auto analyze_flows = [&](Revision revision) {
    auto results = dataflow::find_flows(revision.loaded.program, analyzer.get_rules(),
                                        revision.entry_points, weaknesses);
    FlowList list{.flows = std::move(results.flows), .summary = revision.make_summary()};
    list.summary.bounds = std::move(results.bounds);
    return std::pair(std::move(list), std::move(revision.entry_points));
  };
  auto [list, head_entry_points] = analyze_flows(analyzer.analyze_head());
  if (!options.since.empty()) {
    const auto [base, base_entry_points] = analyze_flows(analyzer.analyze_base());
    list.flows = branch::find_new_flows(base.flows, list.flows);
    list.changed_entry_points =
        branch::find_changed_entry_points(base_entry_points, head_entry_points);
  }
  list.total_count = list.flows.size();
  list.flows.resize(std::min(list.total_count, options.top.value_or(SIZE_MAX)));
  const auto status =
      apply_gates(options, list.changed_entry_points, list.total_count, list.summary);
  return recorder.make_result(std::move(list), status);
}

Result<CallPathList> list_call_paths(const FlowsOptions& options, const std::string& target) {
  DiagnosticRecorder recorder;
  const Analyzer analyzer(options);
  const auto [path, line] = parse_target(target, analyzer.get_codebase());
  const auto head = analyzer.analyze_head();
  CallPathList list{
      .paths = dataflow::find_call_paths(head.loaded.program, head.entry_points, path, line),
      .summary = head.make_summary()};
  list.total_count = list.paths.size();
  list.paths.resize(std::min(list.total_count, options.top.value_or(SIZE_MAX)));
  return recorder.make_result(std::move(list));
}

}  // namespace vulnlore::commands
