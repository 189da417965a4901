#include "analysis/dataflow/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>

#include "analysis/dataflow/path_search.hpp"
#include "analysis/dataflow/propagator.hpp"
#include "analysis/dataflow/ranking.hpp"
#include "analysis/ir/lowering.hpp"
#include "base/error.hpp"
#include "base/hash.hpp"

namespace vulnlore::dataflow {
namespace {

Step make_step(const Program& program, ValueRef value) {
  const auto& file = program.get_files()[value.file];
  const auto& definition = file.ir.values[value.index];
  return {file.path, definition.line,
          file.is_template ? "(template)" : format_procedure_name(file.ir, definition.procedure),
          format_value(file.ir, value.index)};
}

/// Returns one value for each run of values on the same line.
std::vector<ValueRef> select_steps(const Program& program, const std::vector<ValueRef>& values) {
  std::vector<ValueRef> steps;
  bool is_source_growing = true;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto value = values[index];
    const auto& definition = program.get_value(value);
    const bool is_sink = index + 1 == values.size();
    if (steps.empty() || steps.back().file != value.file ||
        program.get_value(steps.back()).line != definition.line || (is_sink && steps.size() == 1)) {
      is_source_growing = steps.empty();
      steps.push_back(value);
    } else if (steps.size() == 1) {
      // The source is shown with the field that is read from it.
      const auto receiver = program.get_ir(value.file).get_operand(value.index, 0);
      is_source_growing &=
          receiver == steps.back().index && definition.name != 0 &&
          (definition.opcode == ir::Opcode::member || definition.opcode == ir::Opcode::call);
      if (is_source_growing) steps.back() = value;
    } else if (is_sink || (definition.name != 0 && definition.opcode != ir::Opcode::pair)) {
      steps.back() = value;
    }
  }
  return steps;
}

Flow make_flow(const Program& program, const TaintPath& path) {
  Flow flow{.weakness = path.weakness, .score = path.probability};
  for (const auto value : select_steps(program, path.values)) {
    flow.steps.push_back(make_step(program, value));
  }
  // File paths are excluded, so that renaming a file does not change the fingerprint.
  flow.fingerprint = std::to_underlying(path.weakness);
  for (const auto& step : {flow.steps.front(), flow.steps.back()}) {
    flow.fingerprint = hash_bytes(step.expression, hash_bytes(step.name, flow.fingerprint));
  }
  return flow;
}

std::vector<AppliedBound> find_truncated_files(const Program& program) {
  std::vector<AppliedBound> bounds;
  for (const auto& file : program.get_files()) {
    if (file.ir.truncated_line == 0) continue;
    bounds.push_back(
        {file.path, file.ir.truncated_line,
         file.ir.values.size() >= ir::max_value_count
             ? fmt::format("code after the first {} values was not analyzed", ir::max_value_count)
             : fmt::format("code nested more than {} deep was not analyzed",
                           ir::max_lowering_depth)});
  }
  return bounds;
}

ProcedureRef find_procedure_at(const Program& program, std::string_view path, std::uint32_t line) {
  const auto files = program.get_files();
  const auto file = std::ranges::find(files, path, &resolution::ProgramFile::path);
  if (file == files.end()) throw Error(fmt::format("'{}' is not among the analyzed files", path));
  const auto& procedures = file->ir.procedures;
  if (line == 0 || line > procedures.front().end_line) {
    throw Error(fmt::format("'{}' has no line {}: expected 1 to {}", path, line,
                            procedures.front().end_line));
  }
  // A nested procedure follows its parent.
  auto index = static_cast<std::uint32_t>(procedures.size() - 1);
  while (line < procedures[index].start_line || line > procedures[index].end_line) --index;
  return {static_cast<std::uint32_t>(file - files.begin()), index};
}

/// The next call on the most probable path from a procedure to the target line.
struct CallLink {
  double probability = 1;
  /// The call or lambda in the procedure; index 0 for the target itself.
  ValueRef site;
  ProcedureRef callee;
};

/// Runs Dijkstra's algorithm backwards from `target` over the call graph.
std::map<ProcedureRef, CallLink> find_call_links(const Program& program, ProcedureRef target) {
  constexpr double step_probability = 0.96;
  std::map<ProcedureRef, CallLink> links = {{target, {}}};
  std::priority_queue<std::pair<double, ProcedureRef>> queue;
  queue.emplace(1, target);
  while (!queue.empty()) {
    const auto [probability, callee] = queue.top();
    queue.pop();
    if (probability < links.at(callee).probability) continue;
    const auto add_caller = [&](ValueRef site, double call_probability) {
      const ProcedureRef caller{site.file, program.get_value(site).procedure};
      const CallLink link{probability * call_probability * step_probability, site, callee};
      const auto [entry, is_new] = links.try_emplace(caller, link);
      if (!is_new && entry->second.probability >= link.probability) return;
      entry->second = link;
      queue.emplace(link.probability, caller);
    };
    for (const auto& caller : program.get_callers(callee))
      add_caller(caller.call, caller.probability);
    // A callback runs on behalf of the function that contains it.
    const auto& procedure = program.get_procedure(callee);
    if (callee.index != 0 && procedure.parent != 0 && procedure.name == 0) {
      add_caller({callee.file, find_function_value(program.get_ir(callee.file), callee.index)}, 1);
    }
  }
  return links;
}

}  // namespace

FlowResults find_flows(const Program& program, const rules::RuleSet& rule_set,
                       std::span<const entry_points::EntryPoint> entry_points,
                       WeaknessSet weaknesses) {
  const auto graph = Propagator(program, rule_set, weaknesses).propagate_taint(entry_points);
  auto paths = find_taint_paths(program, graph);
  rank_paths(program, paths);
  FlowResults results{.bounds = find_truncated_files(program)};
  results.bounds.insert(results.bounds.end(), graph.bounds.begin(), graph.bounds.end());
  for (const auto& path : paths) results.flows.push_back(make_flow(program, path));
  return results;
}

std::vector<CallPath> find_call_paths(const Program& program,
                                      std::span<const entry_points::EntryPoint> entry_points,
                                      std::string_view path, std::uint32_t line) {
  const auto target = find_procedure_at(program, path, line);
  const auto links = find_call_links(program, target);
  const auto make_line_step = [&](ProcedureRef procedure, std::uint32_t step_line) {
    const auto& file = program.get_files()[procedure.file];
    return Step{file.path, step_line, format_procedure_name(file.ir, procedure.index), ""};
  };
  std::vector<CallPath> call_paths;
  for (const auto& entry_point : entry_points) {
    const auto entry = links.find(entry_point.procedure);
    if (entry == links.end()) continue;
    auto& [route, score, steps] = call_paths.emplace_back(
        entry_point.route, entry_point.probability * entry->second.probability);
    steps.push_back(make_line_step(entry->first, program.get_procedure(entry->first).start_line));
    steps.back().expression = route;
    for (auto link = entry->second; link.site.index != 0; link = links.at(link.callee)) {
      steps.push_back(make_step(program, link.site));
    }
    steps.push_back(make_line_step(target, line));
  }
  std::ranges::stable_sort(call_paths, std::greater(), &CallPath::score);
  return call_paths;
}

}  // namespace vulnlore::dataflow
