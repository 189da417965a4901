#include "analysis/dataflow/path_search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <queue>
#include <ranges>
#include <set>
#include <tuple>
#include <unordered_map>

#include "analysis/dataflow/solver.hpp"

namespace vulnlore::dataflow {
namespace {

using rules::Weakness;
using RouteId = std::uint32_t;

constexpr RouteId no_route = UINT32_MAX;

/// A path from a source to the seed of `context`.
struct Route {
  ContextId context = 0;
  WeaknessSet weaknesses = 0;
  float cost = 0;
  RouteId parent = no_route;
  const ContextEdge* edge = nullptr;
  FactId insertion = no_fact;
  /// The last context on the path that is not a callee's.
  ContextId origin = 0;
};

struct Candidate {
  RouteId route = no_route;
  const SinkHit* hit = nullptr;
  double probability = 0;
  ValueRef sink;
  ValueRef focus;
};

bool is_syntax_of(Syntax syntax, Weakness weakness) {
  if (weakness == Weakness::sql_injection)
    return syntax == Syntax::sql || syntax == Syntax::sql_fragment;
  if (weakness == Weakness::command_injection) return syntax == Syntax::shell;
  if (weakness == Weakness::path_traversal) return syntax == Syntax::file_path;
  return weakness == Weakness::cross_site_scripting && syntax == Syntax::html;
}

class PathSearch {
 public:
  PathSearch(const Program& program, const TaintGraph& graph) : program_(program), graph_(graph) {}

  std::vector<TaintPath> find_paths() && {
    compute_reachable_weaknesses();
    std::vector<Route> sources;
    for (ContextId id = 0; const auto& context : graph_.contexts) {
      if (context.weaknesses != 0) {
        sources.push_back({.context = id,
                           .weaknesses = context.weaknesses,
                           .cost = context.base_cost,
                           .origin = id});
      }
      ++id;
    }
    search_routes(sources, SIZE_MAX);
    // The global search keeps one route per context, so each origin is also searched separately.
    constexpr std::size_t max_routes_per_origin = 48;
    // The searches append to `routes_`.
    for (const auto& route : std::vector(routes_)) {
      const auto& context = graph_.contexts[route.context];
      if (context.kind == ContextKind::callee || context.edges.empty()) continue;
      search_routes({route}, max_routes_per_origin);
    }
    return select_candidates() |
           std::views::transform([&](const Candidate& candidate) { return make_path(candidate); }) |
           std::ranges::to<std::vector>();
  }

 private:
  void compute_reachable_weaknesses() {
    std::vector<std::vector<std::pair<ContextId, WeaknessSet>>> predecessors(
        graph_.contexts.size());
    std::vector<ContextId> worklist;
    reachable_.resize(graph_.contexts.size());
    for (ContextId id = 0; const auto& context : graph_.contexts) {
      for (const auto& edge : context.edges)
        predecessors[edge.target].emplace_back(id, edge.weaknesses);
      for (const auto& hit : context.hits) reachable_[id] |= rules::make_weakness_set(hit.weakness);
      if (reachable_[id] != 0) worklist.push_back(id);
      ++id;
    }
    while (!worklist.empty()) {
      const auto id = worklist.back();
      worklist.pop_back();
      for (const auto& [predecessor, weaknesses] : predecessors[id]) {
        if ((reachable_[id] & weaknesses & ~reachable_[predecessor]) == 0) continue;
        reachable_[predecessor] |= reachable_[id] & weaknesses;
        worklist.push_back(predecessor);
      }
    }
  }

  /// Dijkstra's algorithm, once for each weakness. A limited search follows only calls.
  void search_routes(const std::vector<Route>& starts, std::size_t max_route_count) {
    const auto is_costlier = [](const Route& a, const Route& b) {
      return std::tie(a.cost, a.context) > std::tie(b.cost, b.context);
    };
    std::priority_queue queue(is_costlier, starts);
    std::unordered_map<ContextId, WeaknessSet> covered;
    for (std::size_t route_count = 0; !queue.empty() && route_count < max_route_count;) {
      auto route = queue.top();
      queue.pop();
      route.weaknesses &= reachable_[route.context] & ~covered[route.context];
      if (route.weaknesses == 0) continue;
      covered[route.context] |= route.weaknesses;
      ++route_count;
      const auto id = static_cast<RouteId>(routes_.size());
      routes_.push_back(route);
      for (const auto& hit : graph_.contexts[route.context].hits) add_candidate(id, hit);
      for (const auto& edge : graph_.contexts[route.context].edges) {
        const bool is_call = graph_.contexts[edge.target].kind == ContextKind::callee;
        const auto weaknesses = route.weaknesses & edge.weaknesses & reachable_[edge.target];
        if (weaknesses == 0 || (!is_call && max_route_count != SIZE_MAX)) continue;
        queue.push(
            {edge.target, weaknesses, route.cost + edge.cost, id, &edge,
             route.insertion == no_fact ? graph_.facts[edge.fact].insertion : route.insertion,
             is_call ? route.origin : edge.target});
      }
    }
  }

  [[nodiscard]] ValueRef get_value(FactId id) const {
    return {graph_.contexts[graph_.facts[id].context].seed.file, graph_.facts[id].value};
  }

  void add_candidate(RouteId id, const SinkHit& hit) {
    const auto& route = routes_[id];
    if ((route.weaknesses & rules::make_weakness_set(hit.weakness)) == 0) return;
    const auto& fact = graph_.facts[hit.fact];
    const ValueRef sink{get_value(hit.fact).file, hit.sink};
    Candidate candidate{id, &hit, std::exp(-route.cost - fact.cost) * hit.probability, sink, sink};
    const auto insertion = route.insertion == no_fact ? fact.insertion : route.insertion;
    const bool has_focus =
        insertion != no_fact && is_syntax_of(graph_.facts[insertion].syntax, hit.weakness);
    if (has_focus) {
      candidate.focus = get_value(insertion);
    } else if (insertion != no_fact && graph_.facts[insertion].syntax != Syntax::file_path) {
      // The string is in another language than the sink's.
      candidate.probability *= 0.4;
    } else if (hit.weakness == Weakness::sql_injection && !hit.is_inferred) {
      candidate.probability *= 0.7;
    }
    if (candidate.probability < min_path_probability) return;
    const auto origin = graph_.contexts[route.origin].seed;
    const ProcedureRef origin_procedure{origin.file, program_.get_value(origin).procedure};
    auto& best = candidates_[{hit.weakness, sink, candidate.focus,
                              has_focus || hit.is_inferred ? ProcedureRef{} : origin_procedure}];
    if (candidate.probability > best.probability) best = candidate;
  }

  [[nodiscard]] std::vector<Candidate> select_candidates() const {
    auto candidates = candidates_ | std::views::values | std::ranges::to<std::vector>();
    // Inferred sinks sort last, and are dropped if a rule's sink has the same focus.
    std::ranges::stable_sort(candidates, {}, [](const Candidate& candidate) {
      return std::pair(candidate.hit->is_inferred, -candidate.probability);
    });
    using Line = std::tuple<Weakness, std::uint32_t, std::uint32_t>;
    const auto get_line = [&](const Candidate& candidate, ValueRef value) {
      return Line(candidate.hit->weakness, value.file, program_.get_value(value).line);
    };
    std::set<Line> reported_lines;
    std::set<std::pair<Line, Line>> reported_pairs;
    std::map<Line, std::size_t> origin_counts;
    std::vector<Candidate> selected;
    for (const auto& candidate : candidates) {
      const auto sink = get_line(candidate, candidate.sink);
      const auto focus = get_line(candidate, candidate.focus);
      const auto origin = graph_.contexts[routes_[candidate.route].origin].seed;
      if (candidate.hit->is_inferred && reported_lines.contains(focus)) continue;
      const auto cause = candidate.focus == candidate.sink ? get_line(candidate, origin) : focus;
      if (!reported_pairs.emplace(sink, cause).second) continue;
      if (candidate.focus == candidate.sink && ++origin_counts[sink] > max_origins_per_sink)
        continue;
      reported_lines.insert({sink, focus});
      selected.push_back(candidate);
    }
    return selected;
  }

  /// Appends the values from `id` back to its context's seed, through the calls on the way.
  void append_values(FactId id, int depth, std::vector<ValueRef>& values) const {
    constexpr int max_call_depth = 4;
    constexpr std::size_t max_value_count = 400;
    for (; id != no_fact; id = graph_.facts[id].parent) {
      const auto value = get_value(id);
      const auto& fact = graph_.facts[id];
      if (!is_passive(fact, value)) values.push_back(value);
      if (depth == 0 && fact.parent != no_fact) append_validator(value, values);
      if (fact.callee_exit != no_fact && depth < max_call_depth &&
          values.size() < max_value_count) {
        append_values(fact.callee_exit, depth + 1, values);
        values.push_back(value);
      }
    }
  }

  /// Appends the call and parameter of a project validator that `version` was passed to, because
  /// an unrecognized validator decides whether the flow is exploitable.
  void append_validator(ValueRef version, std::vector<ValueRef>& values) const {
    static const rules::Glob validator_names(
        "*valid*|check*|verify*|assert*|ensure*|*safe*|*allow*|*sanit*");
    const auto& ir = program_.get_ir(version.file);
    const auto& value = ir.values[version.index];
    if (value.opcode != ir::Opcode::check && value.opcode != ir::Opcode::output) return;
    const ValueRef call{version.file, ir.get_operand(version.index, 1)};
    const auto targets = program_.get_targets(call);
    if (targets.empty() || !validator_names.matches(ir.get_name(call.index))) return;
    const auto callee = targets.front().procedure;
    const auto& parameters = program_.get_procedure(callee).parameters;
    if (value.index == 0 || value.index > parameters.size()) return;
    values.push_back({callee.file, parameters[value.index - 1].value});
    values.push_back(call);
  }

  /// Whether `fact` is only a later version of a variable that was already tainted.
  [[nodiscard]] bool is_passive(const Fact& fact, ValueRef value) const {
    const auto& ir = program_.get_ir(value.file);
    const auto opcode = ir.values[value.index].opcode;
    if (fact.parent == no_fact || fact.callee_exit != no_fact) return false;
    if (opcode == ir::Opcode::merge || opcode == ir::Opcode::check) return true;
    const bool is_update =
        opcode == ir::Opcode::output || opcode == ir::Opcode::store ||
        (opcode == ir::Opcode::concatenation &&
         ir.values[ir.get_first_version(graph_.facts[fact.parent].value)].name != 0 &&
         fact.insertion != no_fact);
    if (is_update) return ir.get_operand(value.index, 0) == graph_.facts[fact.parent].value;
    // The assignment that follows `text += constant`.
    return opcode == ir::Opcode::variable &&
           ir.values[graph_.facts[fact.parent].value].opcode == ir::Opcode::concatenation;
  }

  [[nodiscard]] TaintPath make_path(const Candidate& candidate) const {
    TaintPath path{
        candidate.hit->weakness, candidate.probability, {candidate.sink}, candidate.focus};
    append_values(candidate.hit->fact, 0, path.values);
    for (const auto* route = &routes_[candidate.route]; route->edge != nullptr;
         route = &routes_[route->parent]) {
      path.values.push_back({get_value(route->edge->fact).file, route->edge->site});
      append_values(route->edge->fact, 0, path.values);
    }
    std::ranges::reverse(path.values);
    return path;
  }

  const Program& program_;
  const TaintGraph& graph_;
  /// For each context, the weaknesses of the sinks that it can reach.
  std::vector<WeaknessSet> reachable_;
  std::vector<Route> routes_;
  /// The best candidate for each weakness, sink, focus and origin.
  std::map<std::tuple<Weakness, ValueRef, ValueRef, ProcedureRef>, Candidate> candidates_;
};

}  // namespace

std::vector<TaintPath> find_taint_paths(const Program& program, const TaintGraph& graph) {
  return PathSearch(program, graph).find_paths();
}

}  // namespace vulnlore::dataflow
