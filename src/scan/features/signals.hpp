#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace vulnlore::features {

/// A `_rank` signal is the fraction of the codebase's functions with a lower value.
enum class Signal : std::uint8_t {
  line_count,
  line_count_rank,
  token_count,
  file_line_count,
  arithmetic_count,
  subscript_count,
  /// The mean inverse document frequency of the function's terms in this codebase.
  mean_idf,
  /// 1 for C and C++, otherwise 0.
  manual_memory,
  /// The fraction of all functions that are in the same language family.
  language_fraction,
  /// The fraction of all functions that are in the same directory.
  directory_fraction,

  /// The call-graph distance from a function that reads or parses input.
  input_distance,
  callee_count,
  caller_count,

  /// The term model's score of the function and of its file, minus the codebase's mean score.
  term_score,
  file_term_score,

  change_count,
  /// The change count, weighted by each commit's age and number of changed files.
  decayed_churn_rank,
  file_decayed_churn_rank,

  /// The security fix count, weighted by each commit's age and number of changed files.
  security_fixes,
  file_security_fixes,
  /// Fix activity (security fixes and hardening commits) among the callers and callees, and in the
  /// directory.
  neighbor_fix_activity_rank,
  directory_fix_activity_rank,
  /// The term similarity to the functions with fix activity.
  fix_similarity_rank,

  count
};

constexpr auto signal_count = static_cast<std::size_t>(Signal::count);

enum class SignalGroup : std::uint8_t { size, calls, words, changes, earlier_fixes, count };

/// The name under which model files store the weight of `signal`.
std::string_view get_signal_name(Signal signal);
SignalGroup get_signal_group(Signal signal);
std::string_view get_group_name(SignalGroup group);
constexpr bool needs_history(SignalGroup group) { return group >= SignalGroup::changes; }

struct Signals {
  std::array<float, signal_count> values{};

  float& operator[](Signal signal) { return values[static_cast<std::size_t>(signal)]; }
  float operator[](Signal signal) const { return values[static_cast<std::size_t>(signal)]; }
};

}  // namespace vulnlore::features
