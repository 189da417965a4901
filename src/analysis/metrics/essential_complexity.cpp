#include "analysis/metrics/essential_complexity.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace vulnlore::metrics {
namespace {

using Statement = std::uint32_t;

/// Counts per index, with logarithmic prefix sums.
class FenwickTree {
 public:
  explicit FenwickTree(std::size_t size) : sums_(size + 1) {}

  void increment(std::size_t index) {
    for (++index; index < sums_.size(); index += index & -index) ++sums_[index];
  }
  [[nodiscard]] std::size_t get_prefix_sum(std::size_t index) const {
    std::size_t count = 0;
    for (; index > 0; index &= index - 1) count += sums_[index];
    return count;
  }

 private:
  std::vector<std::size_t> sums_;
};

/// A union-find reduction: a removed statement is represented by its only successor.
class GraphReduction {
 public:
  explicit GraphReduction(const cfg::FlowGraph& graph)
      : successors_(graph.statement_count),
        predecessors_(graph.statement_count),
        representatives_(graph.statement_count) {
    std::iota(representatives_.begin(), representatives_.end(), 0);
    for (const auto& [from, to] : graph.edges) successors_[from].push_back(to);
    std::vector<Statement> reached = {0};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      for (const auto next : successors_[reached[i]]) {
        if (predecessors_[next].empty()) reached.push_back(next);
        predecessors_[next].push_back(reached[i]);
      }
    }
    std::ranges::sort(reached);
    for (auto worklist = reached; !worklist.empty();) {
      const auto statement = worklist.back();
      worklist.pop_back();
      if (representatives_[statement] == statement) simplify_statement(statement, worklist);
    }
    for (const auto statement : reached) {
      if (representatives_[statement] != statement) continue;
      for (const auto next : successors_[statement])
        edges.emplace_back(statement, find_representative(next));
    }
    std::ranges::sort(edges);
    edges.erase(std::ranges::unique(edges).begin(), edges.end());
  }

  std::vector<cfg::Edge> edges;

 private:
  Statement find_representative(Statement statement) {
    while (representatives_[statement] != statement)
      statement = representatives_[statement] = representatives_[representatives_[statement]];
    return statement;
  }

  void simplify_statement(Statement statement, std::vector<Statement>& worklist) {
    // Stops at the second distinct successor, so that a long switch is not rescanned in quadratic
    // time.
    auto& next = successors_[statement];
    while (!next.empty()) {
      const auto last = find_representative(next.back());
      if (find_representative(next.front()) == statement) {
        std::swap(next.front(), next.back());
      } else if (last != statement &&
                 (next.size() == 1 || last != find_representative(next.front()))) {
        break;
      }
      next.pop_back();
    }
    if (next.size() != 1) return;
    const auto successor = representatives_[statement] = find_representative(next.front());
    // Only a predecessor of both `statement` and `successor` can become reducible, so the
    // worklist needs only the smaller predecessor list.
    auto& smaller = predecessors_[statement];
    auto& larger = predecessors_[successor];
    if (smaller.size() > larger.size()) smaller.swap(larger);
    worklist.push_back(successor);
    worklist.insert(worklist.end(), smaller.begin(), smaller.end());
    larger.insert(larger.end(), smaller.begin(), smaller.end());
  }

  std::vector<std::vector<Statement>> successors_;
  std::vector<std::vector<Statement>> predecessors_;
  std::vector<Statement> representatives_;
};

}  // namespace

std::vector<cfg::Edge> find_unstructured_edges(const cfg::FlowGraph& graph) {
  auto edges = GraphReduction(graph).edges;
  std::erase_if(edges, [](const cfg::Edge& edge) { return edge.first == edge.second; });
  return edges;
}

std::size_t compute_cyclomatic_complexity(const std::vector<cfg::Edge>& edges) {
  std::set<Statement> sources;
  for (const auto& [from, to] : edges) sources.insert(from);
  return edges.size() - sources.size() + 1;
}

std::size_t count_crossings(std::vector<cfg::Edge> edges) {
  Statement last = 0;
  for (auto& [top, bottom] : edges) {
    if (top > bottom) std::swap(top, bottom);
    last = std::max(last, bottom);
  }
  // Edges with the same `top` are sorted by decreasing length, so they are not counted as crossing.
  std::ranges::sort(edges, {},
                    [](const cfg::Edge& edge) { return cfg::Edge(edge.first, ~edge.second); });
  FenwickTree bottoms(last + 1);
  std::size_t crossing_count = 0;
  for (const auto& [top, bottom] : edges) {
    if (top < bottom)
      crossing_count += bottoms.get_prefix_sum(bottom) - bottoms.get_prefix_sum(top + 1);
    bottoms.increment(bottom);
  }
  return crossing_count;
}

std::size_t count_shared_endpoints(const std::vector<cfg::Edge>& edges) {
  std::map<Statement, std::size_t> tops;
  std::map<Statement, std::size_t> bottoms;
  std::map<cfg::Edge, std::size_t> interval_counts;
  std::size_t pair_count = 0;
  for (const auto& [from, to] : edges) {
    const cfg::Edge span = std::minmax(from, to);
    pair_count += tops[span.first]++ + bottoms[span.second]++ - 2 * interval_counts[span]++;
  }
  return pair_count;
}

}  // namespace vulnlore::metrics
