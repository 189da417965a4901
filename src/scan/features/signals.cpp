#include "scan/features/signals.hpp"

namespace vulnlore::features {

std::string_view get_signal_name(Signal signal) {
  constexpr std::array names = {"lines",
                                "lines_rank",
                                "tokens",
                                "file_lines",
                                "arithmetic",
                                "subscripts",
                                "rarity",
                                "manual_memory",
                                "language_share",
                                "folder_share",
                                "input_distance",
                                "callees",
                                "callers",
                                "words",
                                "file_words",
                                "changes",
                                "heat_rank",
                                "file_heat_rank",
                                "security_fixes",
                                "file_security_fixes",
                                "neighbour_trouble_rank",
                                "folder_trouble_rank",
                                "resemblance_rank"};
  static_assert(names.size() == signal_count);
  return names.at(static_cast<std::size_t>(signal));
}

SignalGroup get_signal_group(Signal signal) {
  if (signal >= Signal::security_fixes) return SignalGroup::earlier_fixes;
  if (signal >= Signal::change_count) return SignalGroup::changes;
  if (signal >= Signal::term_score) return SignalGroup::words;
  return signal >= Signal::input_distance ? SignalGroup::calls : SignalGroup::size;
}

std::string_view get_group_name(SignalGroup group) {
  constexpr std::array names = {"size and shape", "calls", "words", "changes", "earlier fixes"};
  return names.at(static_cast<std::size_t>(group));
}

}  // namespace vulnlore::features
