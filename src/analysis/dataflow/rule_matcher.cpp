#include "analysis/dataflow/rule_matcher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/parallel.hpp"

namespace vulnlore::dataflow {

using ir::Opcode;

void Filter::add_weaknesses(WeaknessSet weaknesses, float probability) {
  constexpr float min_certain_probability = 0.9F;
  if (probability >= min_certain_probability) {
    removed |= weaknesses;
  } else if (weaknesses != 0) {
    reduced |= weaknesses;
    factor = std::min(factor, 1 - probability);
  }
}

void Filter::add_filter(const Filter& other) {
  removed |= other.removed;
  add_weaknesses(other.reduced, 1 - other.factor);
}

RuleMatcher::RuleMatcher(const Program& program, const rules::RuleSet& rule_set)
    : program_(program) {
  for (const auto& file : program.get_files()) {
    const auto [entry, is_new] = families_.try_emplace(file.family);
    auto& family = entry->second;
    file_indices_.push_back(&family);
    if (!is_new) continue;
    const auto add_rules = [&](const auto& rules, RuleKind kind) {
      for (const auto& rule : rules) {
        for (const auto& pattern : rule.patterns) {
          auto& index = kind == RuleKind::source ? family.sources : family.others;
          index.add_pattern(pattern, family.patterns.size());
          family.patterns.push_back({&pattern, &rule, kind});
        }
      }
    };
    const auto& rules = rule_set.get_taint_rules(file.family);
    add_rules(rules.sources, RuleKind::source);
    add_rules(rules.sinks, RuleKind::sink);
    add_rules(rules.sanitizers, RuleKind::sanitizer);
    add_rules(rules.validators, RuleKind::validator);
    add_rules(rules.propagators, RuleKind::propagator);
  }
}

std::span<const std::uint32_t> RuleMatcher::find_candidates(const rules::PatternIndex& index,
                                                            CandidateCache& cache,
                                                            ValueRef value) const {
  const auto name = rules::get_pattern_name(program_.get_ir(value.file), value.index);
  const auto [entry, is_new] = cache.try_emplace(ir::hash_name(name));
  if (is_new && !name.empty()) entry->second = index.find_candidates(name);
  return entry->second;
}

bool RuleMatcher::matches_text(const rules::Glob& glob, ValueRef value, int depth) const {
  constexpr int max_depth = 3;
  constexpr std::size_t max_element_count = 32;
  const auto& ir = program_.get_ir(value.file);
  const auto opcode = ir.values[value.index].opcode;
  const auto name = ir.get_name(value.index);
  if (opcode == Opcode::pair || opcode == Opcode::store) {
    const auto entry = ir.get_operand(value.index, opcode == Opcode::pair ? 0 : 1);
    if (glob.matches(fmt::format("{}={}", name, ir.get_name(entry)))) return true;
  } else if (!name.empty() && glob.matches(name)) {
    return true;
  }
  if (depth == max_depth) return false;
  if (opcode == Opcode::aggregate || opcode == Opcode::operation || opcode == Opcode::pair ||
      opcode == Opcode::concatenation) {
    return std::ranges::any_of(
        ir.get_operands(value.index) | std::views::take(max_element_count),
        [&](ir::ValueId operand) { return matches_text(glob, {value.file, operand}, depth + 1); });
  }
  const auto definition = program_.find_definition(value);
  return definition != value && matches_text(glob, definition, depth + 1);
}

bool RuleMatcher::has_argument(const rules::Glob& glob, ValueRef call) const {
  const auto operands = program_.get_ir(call.file).get_operands(call.index);
  const bool is_call = program_.get_value(call).opcode == Opcode::call;
  return std::ranges::any_of(
      operands | std::views::drop(is_call ? 1 : 0),
      [&](ir::ValueId operand) { return matches_text(glob, {call.file, operand}, 0); });
}

bool RuleMatcher::has_nearby_text(const rules::Glob& glob, ValueRef value,
                                  NearbyCache& cache) const {
  constexpr int no_recursion = 3;
  const ProcedureRef reference{value.file, program_.get_value(value).procedure};
  const auto [entry, is_new] = cache.try_emplace({reference, &glob});
  if (is_new) {
    const auto& procedure = program_.get_procedure(reference);
    entry->second = std::ranges::any_of(
        std::views::iota(procedure.first_value, procedure.end_value), [&](ir::ValueId id) {
          return (reference.index != 0 || program_.get_value({value.file, id}).procedure == 0) &&
                 matches_text(glob, {value.file, id}, no_recursion);
        });
  }
  return entry->second;
}

bool RuleMatcher::matches_rule(const IndexedPattern& entry, ValueRef value,
                               NearbyCache& nearby) const {
  const auto& rule = *entry.rule;
  return entry.pattern->matches(program_, value) &&
         (rule.if_argument.empty() || has_argument(rule.if_argument, value)) &&
         (rule.unless_argument.empty() || !has_argument(rule.unless_argument, value)) &&
         (rule.if_nearby.empty() || has_nearby_text(rule.if_nearby, value, nearby)) &&
         (rule.unless_nearby.empty() || !has_nearby_text(rule.unless_nearby, value, nearby));
}

std::vector<MatchedSource> RuleMatcher::find_sources() const {
  const auto file_count = program_.get_files().size();
  const auto chunk_count = std::min(file_count, 2 * get_thread_count());
  std::vector<std::vector<MatchedSource>> sources(file_count);
  run_in_parallel(chunk_count, [&](std::size_t chunk) {
    std::map<const FamilyIndex*, CandidateCache> caches;
    NearbyCache nearby;
    for (std::uint32_t file = chunk; file < file_count; file += chunk_count) {
      const auto& family = *file_indices_[file];
      auto& cache = caches[&family];
      const auto& values = program_.get_ir(file).values;
      for (ir::ValueId id = 0; id < values.size(); ++id) {
        const auto opcode = values[id].opcode;
        if ((opcode != Opcode::call && opcode != Opcode::member && opcode != Opcode::global &&
             opcode != Opcode::import) ||
            values[id].is_annotation) {
          continue;
        }
        for (const auto candidate : find_candidates(family.sources, cache, {file, id})) {
          const auto& entry = family.patterns[candidate];
          if (!matches_rule(entry, {file, id}, nearby)) continue;
          sources[file].push_back({{file, id}, static_cast<const rules::SourceRule*>(entry.rule)});
        }
      }
    }
  });
  return sources | std::views::join | std::ranges::to<std::vector>();
}

const MatchedRules& RuleMatcher::match_rules(ValueRef value) {
  static const MatchedRules no_rules;
  auto& family = *file_indices_[value.file];
  const auto candidates = find_candidates(family.others, family.candidates, value);
  if (candidates.empty()) return no_rules;
  const auto [match, is_new] = matches_.try_emplace(pack_reference(value));
  auto& matched = match->second;
  if (!is_new) return matched;
  const auto opcode = program_.get_value(value).opcode;
  const bool is_assignment = opcode == Opcode::store || opcode == Opcode::pair;
  // Rules without a specific receiver describe libraries, so they skip resolved calls.
  const auto targets = program_.get_targets(value);
  const bool is_resolved = !targets.empty() && targets.front().probability == 1;
  for (const auto candidate : candidates) {
    const auto& entry = family.patterns[candidate];
    if (!matches_rule(entry, value, nearby_)) continue;
    const auto& segments = entry.pattern->get_segments();
    const bool is_guess = is_resolved && (segments.size() == 1 || segments.front().matches(""));
    if (entry.kind == RuleKind::sink) {
      const auto* sink = static_cast<const rules::SinkRule*>(entry.rule);
      if (sink->is_assignment == is_assignment && !is_guess) matched.sinks.push_back(sink);
    } else if (entry.kind == RuleKind::sanitizer) {
      if (is_guess && entry.rule->weaknesses == rules::all_weaknesses && segments.size() > 1)
        continue;
      matched.sanitizer.add_weaknesses(entry.rule->weaknesses, entry.rule->probability);
    } else if (entry.kind == RuleKind::validator) {
      matched.validators.push_back(static_cast<const rules::ValidatorRule*>(entry.rule));
    } else if (!is_guess) {
      matched.propagators.push_back(static_cast<const rules::PropagatorRule*>(entry.rule));
    }
  }
  // A certain sanitizer rule overrides the probabilistic rules that match by name.
  if (matched.sanitizer.removed != 0) matched.sanitizer.reduced = 0;
  return matched;
}

bool RuleMatcher::is_enumeration(ValueRef value) const {
  const auto type = program_.find_class(value);
  return type && std::ranges::any_of(program_.get_class(*type).bases, [&](ir::ValueId base) {
           return program_.get_ir(type->file).get_name(base).ends_with("Enum");
         });
}

Filter RuleMatcher::get_type_filter(ValueRef type) {
  const auto& ir = program_.get_ir(type.file);
  // `Optional[int]` and `Path<u32>` hold nothing but their last type argument.
  while (ir.values[type.index].opcode == Opcode::generic &&
         ir.values[type.index].operand_count == 2) {
    type.index = ir.get_operand(type.index, 1);
  }
  if (ir.values[type.index].opcode == Opcode::generic) type.index = ir.get_operand(type.index, 0);
  if (type.index == 0) return {};
  const auto [entry, is_new] = type_filters_.try_emplace(pack_reference(type));
  // Probabilistic sanitizer rules such as `*sanitize*` apply to calls, not to types.
  if (is_new)
    entry->second =
        is_enumeration(type) ? rules::all_weaknesses : match_rules(type).sanitizer.removed;
  return {.removed = entry->second};
}

}  // namespace vulnlore::dataflow
