#pragma once

// The worklist of taint propagation. It tabulates summaries on demand, as in IFDS (Reps, Horwitz
// and Sagiv, 1995), so recursion reaches a fixed point. Facts are taken in descending order of
// probability, so a limit drops the least probable ones.

#include <cstdint>
#include <optional>
#include <queue>
#include <unordered_map>
#include <vector>

#include "analysis/dataflow/taint_graph.hpp"

namespace vulnlore::dataflow {

constexpr std::size_t max_fact_count = 1'000'000;
constexpr std::size_t max_facts_per_context = 20'000;
/// Paths with a lower probability are not followed.
constexpr float min_path_probability = 0.02F;
/// The same, relative to the probability of the source.
constexpr float min_relative_probability = 0.08F;

/// `Exit::slot` of a return value, and of the receiver. Slot `n + 1` is parameter `n`.
constexpr std::uint32_t return_slot = 0;
constexpr std::uint32_t receiver_slot = UINT32_MAX;

/// A step from a fact to another value.
struct Transfer {
  ir::ValueId value = 0;
  Label label = whole_value;
  float probability = 1;
  Filter filter;
  Syntax syntax = Syntax::unknown;
};

/// A call that passed input to a callee's context.
struct CallSite {
  FactId fact = no_fact;
  ir::ValueId call = 0;
  /// The weaknesses that the type of the parameter removes.
  WeaknessSet removed = 0;
  float probability = 1;
};

/// Input that leaves a callee's context.
struct Exit {
  FactId fact = no_fact;
  std::uint32_t slot = return_slot;
  Label label = whole_value;
};

class Solver {
 public:
  Solver(const Program& program, WeaknessSet weaknesses)
      : program_(program), weaknesses_(weaknesses) {}

  [[nodiscard]] const Fact& get_fact(FactId fact) const { return graph_.facts[fact]; }
  [[nodiscard]] const Context& get_context(ContextId context) const {
    return graph_.contexts[context];
  }
  /// Returns the next fact whose uses have to be visited.
  std::optional<FactId> take_fact();
  TaintGraph take_graph() && { return std::move(graph_); }

  void add_source(ValueRef seed, ContextKind kind, float probability, WeaknessSet weaknesses);
  /// Continues from `parent` within its context, through `callee_exit` if there is one.
  void add_transfer(FactId parent, const Transfer& transfer, FactId callee_exit = no_fact);
  /// Continues from `fact` at `transfer.value` of `file`, in a context of `kind`. Returns that
  /// context, or nothing if the path is too improbable.
  std::optional<ContextId> add_edge(FactId fact, ir::ValueId site, std::uint32_t file,
                                    const Transfer& transfer, ContextKind kind);
  void add_hit(const SinkHit& hit);

  /// Each returns the entries that the new one has to be combined with.
  std::vector<Exit> add_call_site(ContextId callee, const CallSite& site);
  std::vector<CallSite> add_exit(const Exit& exit);

 private:
  struct Summary {
    std::vector<CallSite> call_sites;
    std::vector<Exit> exits;
    std::uint32_t fact_count = 0;
    /// Facts whose total cost is higher are dropped.
    float max_cost = 0;
  };

  /// Open-addressing map from a fact's key to the weaknesses that cheaper facts already cover.
  class CoverageTable {
   public:
    WeaknessSet& get_entry(std::uint64_t key);

   private:
    std::vector<std::pair<std::uint64_t, WeaknessSet>> entries_{1'024};
    std::size_t size_ = 0;
  };

  ContextId find_or_add_context(ValueRef seed, Label label, ContextKind kind, float base_cost,
                                float max_cost);
  void push_fact(const Fact& fact);
  void add_bound(ValueRef value, std::string description);

  const Program& program_;
  WeaknessSet weaknesses_;
  TaintGraph graph_;
  /// Indexed by context.
  std::vector<Summary> summaries_;
  std::unordered_map<std::uint64_t, ContextId> context_ids_;
  /// The number of labels that each seed has contexts for.
  std::unordered_map<std::uint64_t, std::uint32_t> label_counts_;
  CoverageTable coverage_;
  using QueueEntry = std::pair<float, FactId>;
  std::priority_queue<QueueEntry, std::vector<QueueEntry>, std::greater<>> queue_;
};

}  // namespace vulnlore::dataflow
