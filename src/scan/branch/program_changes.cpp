#include "scan/branch/program_changes.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace vulnlore::branch {
namespace {

using dataflow::Flow;
using entry_points::EntryPoint;

/// Returns, for each item of `head`, its counterpart in `base` or null. The keys are tried in
/// order, each on the items that are still unmatched on both sides.
template <class Item>
std::vector<const Item*> match_items(std::span<const Item> base, std::span<const Item> head,
                                     auto... key_functions) {
  std::vector<const Item*> matches(head.size());
  std::vector<bool> is_matched(base.size());
  const auto match_by_key = [&](auto make_key) {
    std::multimap<decltype(make_key(base[0])), std::size_t> candidates;
    for (std::size_t index = 0; index < base.size(); ++index) {
      if (!is_matched[index]) candidates.emplace(make_key(base[index]), index);
    }
    for (std::size_t index = 0; index < head.size(); ++index) {
      if (matches[index] != nullptr) continue;
      const auto key = make_key(head[index]);
      const auto candidate = candidates.lower_bound(key);
      if (candidate == candidates.end() || candidate->first != key) continue;
      matches[index] = &base[candidate->second];
      is_matched[candidate->second] = true;
      candidates.erase(candidate);
    }
  };
  (match_by_key(key_functions), ...);
  return matches;
}

}  // namespace

std::vector<ChangedEntryPoint> find_changed_entry_points(std::span<const EntryPoint> base,
                                                         std::span<const EntryPoint> head) {
  const auto matches = match_items(
      base, head,
      [](const EntryPoint& entry) { return std::tuple(entry.path, entry.name, entry.route); },
      [](const EntryPoint& entry) { return std::tuple(entry.name, entry.route); },
      [](const EntryPoint& entry) { return std::tuple(entry.path, entry.route); });
  std::vector<ChangedEntryPoint> changes;
  for (std::size_t index = 0; index < head.size(); ++index) {
    ChangedEntryPoint change{head[index], matches[index] == nullptr};
    if (!change.is_new) {
      change.removed_guards = matches[index]->guards;
      std::erase_if(change.removed_guards, [&](const auto& guard) {
        return std::ranges::contains(head[index].guards, guard);
      });
    }
    if (change.is_new || !change.removed_guards.empty()) changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<Flow> find_new_flows(std::span<const Flow> base, std::span<const Flow> head) {
  const auto matches = match_items(
      base, head,
      // Among equal flows, the one that kept its line is the old one.
      [](const Flow& flow) { return std::tuple(flow.fingerprint, flow.steps.back().line); },
      [](const Flow& flow) { return flow.fingerprint; },
      [](const Flow& flow) {
        const auto& sink = flow.steps.back();
        return std::tuple(flow.weakness, flow.steps.front().expression, sink.name, sink.expression);
      });
  std::vector<Flow> new_flows;
  for (std::size_t index = 0; index < head.size(); ++index) {
    if (matches[index] == nullptr) new_flows.push_back(head[index]);
  }
  return new_flows;
}

}  // namespace vulnlore::branch
