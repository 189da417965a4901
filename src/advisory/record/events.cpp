#include "advisory/record/events.hpp"

#include <algorithm>
#include <utility>

namespace vulnlore::record {

std::vector<version::Range> build_ranges(std::vector<Event> events, version::Scheme scheme) {
  const auto compare_events = [&](const Event& a, const Event& b) -> std::weak_ordering {
    if (a.version.empty() || b.version.empty()) return b.version.empty() <=> a.version.empty();
    return version::compare(a.version, b.version, scheme);
  };
  std::ranges::stable_sort(events, [&](auto& a, auto& b) { return compare_events(a, b) < 0; });

  std::vector<version::Range> ranges;
  bool is_open = false;
  for (std::size_t i = 0; i < events.size(); ++i) {
    auto& event = events[i];
    // A start and an end at the same version form one range, or else separate two ranges.
    if (i + 1 < events.size() && compare_events(event, events[i + 1]) == 0) {
      const bool end_follows = i + 2 < events.size() && !events[i + 2].opens_range();
      if (end_follows ? event.opens_range() : !is_open && !event.opens_range())
        std::swap(event, events[i + 1]);
    }
    if (event.opens_range() && !is_open) ranges.push_back({.introduced = event.version});
    if (!event.opens_range() && is_open) {
      auto& last = ranges.back();
      (event.kind == Event::Kind::fixed ? last.fixed : last.last_affected) = event.version;
    }
    is_open = event.opens_range();
  }
  return ranges;
}

}  // namespace vulnlore::record
