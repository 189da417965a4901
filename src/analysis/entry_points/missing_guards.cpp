#include "analysis/entry_points/missing_guards.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "analysis/entry_points/guards.hpp"

namespace vulnlore::entry_points {
namespace {

constexpr std::size_t min_sibling_count = 2;
constexpr std::size_t min_subgroup_size = 4;

/// The guard names of one handler, in ascending order.
using GuardSet = std::vector<std::string>;

struct Group {
  std::size_t handler_count = 0;
  /// The number of handlers with each distinct set of guards.
  std::map<GuardSet, std::size_t> set_counts;
  std::map<GuardSet, std::optional<MissingGuard>> results;

  [[nodiscard]] std::size_t count_handlers(auto predicate) const {
    std::size_t count = 0;
    for (const auto& [guards, set_count] : set_counts) count += predicate(guards) ? set_count : 0;
    return count;
  }
};

GuardSet make_guard_set(GuardSet guards) {
  std::ranges::sort(guards);
  return guards;
}

std::optional<MissingGuard> compare_with_group(const GuardSet& guards, const Group& group) {
  const auto sibling_count = group.handler_count - 1;
  const auto stricter_count = group.count_handlers(
      [&](const GuardSet& other) { return !std::ranges::includes(guards, other); });
  if (stricter_count < min_sibling_count || 2 * stricter_count <= sibling_count)
    return std::nullopt;

  std::map<std::string_view, std::size_t> counts;
  for (const auto& [other, count] : group.set_counts) {
    for (const auto& name : other) {
      if (!std::ranges::contains(guards, name)) counts[name] += count;
    }
  }
  const auto [name, count] = *std::ranges::max_element(counts, {}, [](const auto& entry) {
    return std::pair(entry.second, entry.first != inline_guard_name);
  });
  if (guards.empty()) return MissingGuard{std::string(name), count, sibling_count};

  // A guarded handler is reported only if `min_guarded_fraction` of its siblings have `name`.
  constexpr double min_guarded_fraction = 0.75;
  if (count < min_guarded_fraction * sibling_count || name == inline_guard_name)
    return std::nullopt;
  // A `guard` that rarely occurs together with `name`, such as an admin check, replaces `name`.
  for (const auto& guard : guards) {
    const auto joint_count = group.count_handlers([&](const GuardSet& other) {
      return std::ranges::contains(other, guard) && std::ranges::contains(other, name);
    });
    if (2 * joint_count <= count) return std::nullopt;
  }
  return MissingGuard{std::string(name), count, sibling_count};
}

}  // namespace

std::vector<std::optional<MissingGuard>> find_missing_guards(
    std::span<const GuardedHandler> handlers) {
  // `compare_with_group` takes quadratic time in total in the number of distinct guard sets.
  constexpr std::size_t max_guard_set_count = 512;
  std::map<std::string_view, Group> groups;
  std::map<std::pair<std::string_view, bool>, Group> subgroups;
  for (const auto& handler : handlers) {
    for (const auto& key : handler.group_keys) {
      for (auto* group : {&groups[key], &subgroups[{key, handler.is_read_only}]}) {
        ++group->handler_count;
        ++group->set_counts[make_guard_set(handler.guards)];
      }
    }
  }
  std::vector<std::optional<MissingGuard>> results(handlers.size());
  for (auto [handler, result] : std::views::zip(handlers, results)) {
    const auto key = std::ranges::find_if(handler.group_keys, [&](const std::string& candidate) {
      return groups.at(candidate).handler_count > min_sibling_count;
    });
    if (key == handler.group_keys.end()) continue;
    // Reads are often public, so reads and writes are compared separately in large `subgroup`s.
    auto& subgroup = subgroups.at({*key, handler.is_read_only});
    auto& group = subgroup.handler_count >= min_subgroup_size ? subgroup : groups.at(*key);
    if (!handler.guards.empty() && group.set_counts.size() > max_guard_set_count) continue;
    const auto [entry, is_new] = group.results.try_emplace(make_guard_set(handler.guards));
    if (is_new) entry->second = compare_with_group(entry->first, group);
    result = entry->second;
  }
  return results;
}

}  // namespace vulnlore::entry_points
