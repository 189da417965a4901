#pragma once

// Finds the taint rules that apply to a value.

#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/dataflow/value_index.hpp"
#include "analysis/rules/rule_set.hpp"
#include "analysis/rules/taint_rules.hpp"

namespace vulnlore::dataflow {

using rules::WeaknessSet;

constexpr auto url_weaknesses =
    rules::make_weakness_set(rules::Weakness::request_forgery, rules::Weakness::open_redirect);

/// What a sanitizer or a validator does to the input.
struct Filter {
  /// Weaknesses that the input can no longer cause.
  WeaknessSet removed = 0;
  /// Weaknesses whose probability is multiplied by `factor`.
  WeaknessSet reduced = 0;
  float factor = 1;

  /// Removes `weaknesses` with `probability`. From 0.9 on, that counts as certain.
  void add_weaknesses(WeaknessSet weaknesses, float probability = 1);
  void add_filter(const Filter& other);
};

constexpr bool contains_operand(rules::OperandSet operands, std::uint32_t position) {
  return ((operands >> std::min(position, 31U)) & 1U) != 0;
}

/// The rules that match one value.
struct MatchedRules {
  Filter sanitizer;
  std::vector<const rules::SinkRule*> sinks;
  std::vector<const rules::ValidatorRule*> validators;
  std::vector<const rules::PropagatorRule*> propagators;
};

struct MatchedSource {
  ValueRef value;
  const rules::SourceRule* rule = nullptr;
};

class RuleMatcher {
 public:
  RuleMatcher(const Program& program, const rules::RuleSet& rule_set);

  /// Searches all files in parallel.
  [[nodiscard]] std::vector<MatchedSource> find_sources() const;
  /// The result stays valid as long as the matcher.
  const MatchedRules& match_rules(ValueRef value);
  /// Returns the effect of the declared type `type`, such as `int`.
  Filter get_type_filter(ValueRef type);
  /// Whether `value` is an enumeration of the program, or one of its constants.
  [[nodiscard]] bool is_enumeration(ValueRef value) const;

 private:
  enum class RuleKind : std::uint8_t { source, sink, sanitizer, validator, propagator };

  struct IndexedPattern {
    const rules::Pattern* pattern;
    const rules::TaintRule* rule;
    RuleKind kind;
  };

  /// Maps a name's hash to the IDs of the patterns that end in that name.
  using CandidateCache = std::unordered_map<std::uint64_t, std::vector<std::uint32_t>>;
  /// Whether a procedure contains a text that matches a glob.
  using NearbyCache = std::map<std::pair<ProcedureRef, const rules::Glob*>, bool>;

  struct FamilyIndex {
    std::vector<IndexedPattern> patterns;
    rules::PatternIndex sources;
    rules::PatternIndex others;
    CandidateCache candidates;
  };

  [[nodiscard]] std::span<const std::uint32_t> find_candidates(const rules::PatternIndex& index,
                                                               CandidateCache& cache,
                                                               ValueRef value) const;
  [[nodiscard]] bool matches_rule(const IndexedPattern& entry, ValueRef value,
                                  NearbyCache& nearby) const;
  [[nodiscard]] bool has_argument(const rules::Glob& glob, ValueRef call) const;
  [[nodiscard]] bool has_nearby_text(const rules::Glob& glob, ValueRef value,
                                     NearbyCache& cache) const;
  [[nodiscard]] bool matches_text(const rules::Glob& glob, ValueRef value, int depth) const;

  const Program& program_;
  std::map<std::string_view, FamilyIndex> families_;
  /// Indexed by file.
  std::vector<FamilyIndex*> file_indices_;
  std::unordered_map<std::uint64_t, MatchedRules> matches_;
  std::unordered_map<std::uint64_t, WeaknessSet> type_filters_;
  NearbyCache nearby_;
};

}  // namespace vulnlore::dataflow
