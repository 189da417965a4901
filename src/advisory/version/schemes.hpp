#pragma once

// The comparison function of each version scheme, and their shared helpers.

#include <algorithm>
#include <compare>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vulnlore::version {

using Order = std::weak_ordering;

Order compare_generic(std::string_view left, std::string_view right);
Order compare_semver(std::string_view left, std::string_view right);
Order compare_nuget(std::string_view left, std::string_view right);
Order compare_maven(std::string_view left, std::string_view right);
Order compare_pypi(std::string_view left, std::string_view right);
Order compare_debian(std::string_view left, std::string_view right);
Order compare_rpm(std::string_view left, std::string_view right);
Order compare_rubygems(std::string_view left, std::string_view right);
Order compare_packagist(std::string_view left, std::string_view right);
Order compare_alpine(std::string_view left, std::string_view right);
Order compare_pub(std::string_view left, std::string_view right);

bool is_number(std::string_view text);
bool is_zero(std::string_view text);
/// Compares digit strings of any length by value; the empty string is zero.
Order compare_numbers(std::string_view left, std::string_view right);
/// Compares numbers by value and words bytewise. Any word sorts before any number.
Order compare_words_then_numbers(std::string_view left, std::string_view right);
/// Splits `text` into maximal runs of digits and of letters, dropping other characters.
std::vector<std::string> split_alphanumeric_runs(std::string_view text);
/// Returns the substrings of `text` before and after the first `separator`.
std::pair<std::string_view, std::string_view> split_once(std::string_view text, char separator);
/// Returns "1.2" for "v1.2" and "version 1.2".
std::string_view strip_version_prefix(std::string_view text);

/// Removes the prefix of `text` whose characters satisfy `predicate`, and returns it.
std::string_view consume_while(std::string_view& text, auto predicate) {
  const std::string_view prefix(text.begin(), std::ranges::find_if_not(text, predicate));
  text.remove_prefix(prefix.size());
  return prefix;
}

/// Compares lexicographically, extending the shorter list with `padding`.
template <class T>
Order compare_padded(const std::vector<T>& left, const std::vector<T>& right, const T& padding,
                     auto compare_items) {
  for (std::size_t i = 0; i < std::max(left.size(), right.size()); ++i) {
    const Order order =
        compare_items(i < left.size() ? left[i] : padding, i < right.size() ? right[i] : padding);
    if (order != 0) return order;
  }
  return Order::equivalent;
}

/// Compares lexicographically; a proper prefix sorts first.
template <class T>
Order compare_lists(const std::vector<T>& left, const std::vector<T>& right, auto compare_items) {
  return std::lexicographical_compare_three_way(left.begin(), left.end(), right.begin(),
                                                right.end(), compare_items);
}

}  // namespace vulnlore::version
