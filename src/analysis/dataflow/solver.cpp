#include "analysis/dataflow/solver.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/resolution/hash_index.hpp"
#include "base/execution_context.hpp"

namespace vulnlore::dataflow {
namespace {

using resolution::combine_keys;

std::uint64_t make_fact_key(const Fact& fact) {
  return combine_keys(combine_keys(fact.context, fact.value), fact.label) | 1U;
}

}  // namespace

WeaknessSet& Solver::CoverageTable::get_entry(std::uint64_t key) {
  if (2 * size_ >= entries_.size()) {
    const auto previous = std::exchange(entries_, decltype(entries_)(2 * entries_.size()));
    size_ = 0;
    for (const auto& [previous_key, weaknesses] : previous) {
      if (previous_key != 0) get_entry(previous_key) = weaknesses;
    }
  }
  for (auto index = key >> 8U;; ++index) {
    auto& entry = entries_[index & (entries_.size() - 1)];
    if (entry.first == 0) {
      entry.first = key;
      ++size_;
    }
    if (entry.first == key) return entry.second;
  }
}

void Solver::add_bound(ValueRef value, std::string description) {
  graph_.bounds.push_back({program_.get_files()[value.file].path, program_.get_value(value).line,
                           std::move(description)});
}

std::optional<FactId> Solver::take_fact() {
  constexpr FactId cancellation_interval = 1U << 14U;
  while (!queue_.empty()) {
    const auto id = queue_.top().second;
    queue_.pop();
    auto& fact = graph_.facts[id];
    const auto& context = graph_.contexts[fact.context];
    if (id % cancellation_interval == 0) throw_if_cancelled();
    if (graph_.facts.size() >= max_fact_count) {
      add_bound({context.seed.file, fact.value},
                fmt::format("paths with a probability below {:.2f} were not followed: the limit is "
                            "{} tainted values",
                            std::exp(-context.base_cost - fact.cost), max_fact_count));
      break;
    }
    auto& covered = coverage_.get_entry(make_fact_key(fact));
    fact.weaknesses &= ~covered;
    if (fact.weaknesses == 0) continue;
    covered |= fact.weaknesses;
    const auto fact_count = ++summaries_[fact.context].fact_count;
    if (fact_count < max_facts_per_context) return id;
    if (fact_count == max_facts_per_context) {
      add_bound(context.seed,
                fmt::format("this input was followed to only {} values", max_facts_per_context));
    }
  }
  return std::nullopt;
}

void Solver::push_fact(const Fact& fact) {
  const auto total_cost = graph_.contexts[fact.context].base_cost + fact.cost;
  if (fact.weaknesses == 0 || fact.value == 0 || total_cost > summaries_[fact.context].max_cost)
    return;
  const auto id = static_cast<FactId>(graph_.facts.size());
  auto& added = graph_.facts.emplace_back(fact);
  if (added.syntax != Syntax::unknown && added.insertion == no_fact) added.insertion = id;
  queue_.emplace(total_cost, id);
}

ContextId Solver::find_or_add_context(ValueRef seed, Label label, ContextKind kind, float base_cost,
                                      float max_cost) {
  // An object with many tainted fields would multiply the contexts of every function it is passed
  // to.
  constexpr std::uint32_t max_label_count = 12;
  const auto seed_key = combine_keys(pack_reference(seed), std::to_underlying(kind));
  if (const auto entry = context_ids_.find(combine_keys(seed_key, label));
      entry != context_ids_.end()) {
    return entry->second;
  }
  if (label > selected_by_input && ++label_counts_[seed_key] > max_label_count) {
    return find_or_add_context(seed, any_element, kind, base_cost, max_cost);
  }
  const auto id = static_cast<ContextId>(graph_.contexts.size());
  context_ids_.emplace(combine_keys(seed_key, label), id);
  graph_.contexts.push_back({.seed = seed, .kind = kind, .base_cost = base_cost});
  summaries_.push_back({.max_cost = max_cost});
  push_fact({.context = id, .value = seed.index, .label = label, .weaknesses = weaknesses_});
  return id;
}

void Solver::add_source(ValueRef seed, ContextKind kind, float probability,
                        WeaknessSet weaknesses) {
  if ((weaknesses & weaknesses_) == 0 || seed.index == 0) return;
  const auto cost = -std::log(probability);
  const auto max_cost =
      -std::log(std::max(probability * min_relative_probability, min_path_probability));
  auto& context = graph_.contexts[find_or_add_context(seed, whole_value, kind, cost, max_cost)];
  context.base_cost = std::min(context.base_cost, cost);
  context.weaknesses |= weaknesses & weaknesses_;
}

void Solver::add_transfer(FactId parent, const Transfer& transfer, FactId callee_exit) {
  auto fact = graph_.facts[parent];
  if (callee_exit != no_fact) {
    const auto& exit = graph_.facts[callee_exit];
    fact.weaknesses &= exit.weaknesses;
    fact.cost += exit.cost;
    if (fact.insertion == no_fact) fact.insertion = exit.insertion;
  }
  fact.value = transfer.value;
  fact.label = transfer.label;
  fact.parent = parent;
  fact.callee_exit = callee_exit;
  fact.syntax = transfer.syntax;
  if (transfer.probability != 1) fact.cost -= std::log(transfer.probability);
  const auto remaining = fact.weaknesses & ~transfer.filter.removed;
  fact.weaknesses = remaining & ~transfer.filter.reduced;
  push_fact(fact);
  if ((remaining & transfer.filter.reduced) == 0) return;
  fact.weaknesses = remaining & transfer.filter.reduced;
  fact.cost -= std::log(transfer.filter.factor);
  push_fact(fact);
}

std::optional<ContextId> Solver::add_edge(FactId fact_id, ir::ValueId site, std::uint32_t file,
                                          const Transfer& transfer, ContextKind kind) {
  const auto fact = graph_.facts[fact_id];
  const auto weaknesses = fact.weaknesses & ~transfer.filter.removed;
  const auto cost = fact.cost - std::log(transfer.probability);
  const auto base_cost = graph_.contexts[fact.context].base_cost + cost;
  const auto max_cost = summaries_[fact.context].max_cost;
  if (weaknesses == 0 || transfer.value == 0 || base_cost > max_cost) return std::nullopt;
  const auto target =
      find_or_add_context({file, transfer.value}, transfer.label, kind, base_cost, max_cost);
  auto& edges = graph_.contexts[fact.context].edges;
  const auto reduced = weaknesses & transfer.filter.reduced;
  if (reduced != weaknesses) edges.push_back({fact_id, site, target, cost, weaknesses & ~reduced});
  if (reduced != 0) {
    edges.push_back({fact_id, site, target, cost - std::log(transfer.filter.factor), reduced});
  }
  return target;
}

void Solver::add_hit(const SinkHit& hit) {
  const auto& fact = graph_.facts[hit.fact];
  if ((fact.weaknesses & rules::make_weakness_set(hit.weakness)) == 0) return;
  graph_.contexts[fact.context].hits.push_back(hit);
}

std::vector<Exit> Solver::add_call_site(ContextId callee, const CallSite& site) {
  summaries_[callee].call_sites.push_back(site);
  return summaries_[callee].exits;
}

std::vector<CallSite> Solver::add_exit(const Exit& exit) {
  const auto& fact = graph_.facts[exit.fact];
  // A function with many return statements needs only the most probable one for each weakness.
  auto& covered = coverage_.get_entry(
      combine_keys(combine_keys(~std::uint64_t{fact.context}, exit.slot), exit.label) | 1U);
  if ((fact.weaknesses & ~covered) == 0) return {};
  covered |= fact.weaknesses;
  summaries_[fact.context].exits.push_back(exit);
  return summaries_[fact.context].call_sites;
}

}  // namespace vulnlore::dataflow
