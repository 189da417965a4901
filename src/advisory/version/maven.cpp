// Maven's ComparableVersion. A hyphen or a digit/letter transition opens a nested list. Lists nest
// only in their last element, so a version is stored as a flat sequence of items.

#include <array>

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::version {
namespace {

/// A number, a qualifier, the start of a nested list, or "" for the release itself.
using Item = std::string;
constexpr std::string_view nested_list_marker = "-";

Item canonicalize_item(std::string_view word, bool number_follows) {
  if (word.empty()) return "0";
  if (number_follows && word == "a") return "alpha";
  if (number_follows && word == "b") return "beta";
  if (number_follows && word == "m") return "milestone";
  if (word == "ga" || word == "final" || word == "release") return "";
  return Item(word == "cr" ? "rc" : word);
}

std::vector<Item> parse_items(std::string_view version) {
  const auto lower = to_lower(version);
  std::vector<Item> items;
  const auto close_list = [&] {
    while (!items.empty() && (items.back().empty() || is_zero(items.back()))) items.pop_back();
    if (!items.empty() && items.back() == nested_list_marker) items.pop_back();
  };
  for (std::string_view rest = lower; !rest.empty();) {
    const bool is_numeric = is_digit(rest.front());
    const auto word = consume_while(
        rest, [&](char c) { return c != '.' && c != '-' && is_digit(c) == is_numeric; });
    items.push_back(canonicalize_item(word, !rest.empty() && is_digit(rest.front())));
    if (!rest.empty() && !rest.starts_with('.')) {
      close_list();
      items.emplace_back(nested_list_marker);
    }
    if (rest.starts_with('.') || rest.starts_with('-')) rest.remove_prefix(1);
  }
  close_list();
  return items;
}

Order compare_items(const Item& left, const Item& right) {
  if (is_number(left) && is_number(right)) return compare_numbers(left, right);
  const auto make_sort_key = [](const Item& item) {
    constexpr std::array known_qualifiers = {"alpha",    "beta", "milestone", "rc",
                                             "snapshot", "",     "sp"};
    const auto qualifier = std::ranges::find(known_qualifiers, item) - known_qualifiers.begin();
    return std::tuple(is_number(item), item == nested_list_marker, qualifier,
                      std::string_view(item));
  };
  return make_sort_key(left) <=> make_sort_key(right);
}

/// Compares the suffix of `items` that starts at `index` with an empty list.
Order compare_suffix_with_empty(const std::vector<Item>& items, std::size_t index) {
  for (; index < items.size(); ++index) {
    if (items[index] == nested_list_marker || is_zero(items[index]) || items[index].empty())
      continue;
    return compare_items(items[index], "");
  }
  return Order::equivalent;
}

}  // namespace

Order compare_maven(std::string_view left, std::string_view right) {
  const auto left_parts = parse_items(left);
  const auto right_parts = parse_items(right);
  const auto common_length = std::min(left_parts.size(), right_parts.size());
  for (std::size_t i = 0; i < common_length; ++i) {
    if (const auto order = compare_items(left_parts[i], right_parts[i]); order != 0) return order;
  }
  return left_parts.size() > common_length
             ? compare_suffix_with_empty(left_parts, common_length)
             : 0 <=> compare_suffix_with_empty(right_parts, common_length);
}

}  // namespace vulnlore::version
