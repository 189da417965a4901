// Debian and RPM versions: both use [epoch:]upstream[-release] but order each part differently.

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::version {
namespace {

struct PackageVersion {
  std::string_view epoch;
  std::string_view upstream;
  /// The package release, including the leading hyphen.
  std::string_view release;
};

PackageVersion parse_package_version(std::string_view version) {
  PackageVersion package;
  if (const auto [epoch, rest] = split_once(version, ':'); !rest.empty() && is_number(epoch)) {
    package.epoch = epoch;
    version = rest;
  }
  package.upstream = version.substr(0, version.rfind('-'));
  package.release = version.substr(package.upstream.size());
  return package;
}

/// Consumes the leading non-digits of `text`. Order: tilde, end of text, letters, other bytes.
std::vector<int> consume_debian_weights(std::string_view& text) {
  std::vector<int> weights;
  for (const char c : consume_while(text, [](char next) { return !is_digit(next); })) {
    weights.push_back(c == '~' ? -1 : static_cast<unsigned char>(c) + (is_letter(c) ? 0 : 256));
  }
  return weights;
}

Order compare_debian_part(std::string_view left, std::string_view right) {
  Order order = Order::equivalent;
  while (order == 0 && !(left.empty() && right.empty())) {
    order = compare_padded(consume_debian_weights(left), consume_debian_weights(right), 0,
                           std::compare_three_way());
    if (order == 0)
      order = compare_numbers(consume_while(left, is_digit), consume_while(right, is_digit));
  }
  return order;
}

/// Consumes one segment as {rank, text}. Order: tilde, end of text, caret, alphanumeric segments.
std::pair<int, std::string_view> consume_rpm_segment(std::string_view& text) {
  consume_while(text, [](char c) { return !is_digit(c) && !is_letter(c) && c != '~' && c != '^'; });
  if (text.empty()) return {0, ""};
  const char first = text.front();
  if (first != '~' && first != '^') {
    return {2, consume_while(text, is_digit(first) ? is_digit : is_letter)};
  }
  text.remove_prefix(1);
  return {first == '~' ? -1 : 1, ""};
}

Order compare_rpm_part(std::string_view left, std::string_view right) {
  Order order = Order::equivalent;
  while (order == 0 && !(left.empty() && right.empty())) {
    const auto [left_rank, left_segment] = consume_rpm_segment(left);
    const auto [right_rank, right_segment] = consume_rpm_segment(right);
    order = left_rank <=> right_rank;
    if (order == 0) order = compare_words_then_numbers(left_segment, right_segment);
  }
  return order;
}

Order compare_packages(const PackageVersion& left, const PackageVersion& right, auto compare_part) {
  Order order = compare_numbers(left.epoch, right.epoch);
  if (order == 0) order = compare_part(left.upstream, right.upstream);
  if (order != 0) return order;
  return compare_part(split_once(left.release, '-').second, split_once(right.release, '-').second);
}

}  // namespace

Order compare_debian(std::string_view left, std::string_view right) {
  return compare_packages(parse_package_version(left), parse_package_version(right),
                          compare_debian_part);
}

Order compare_rpm(std::string_view left, std::string_view right) {
  const auto left_package = parse_package_version(left);
  const auto right_package = parse_package_version(right);
  const auto order = compare_packages(left_package, right_package, compare_rpm_part);
  return order != 0 ? order
                    : Order(!left_package.release.empty() <=> !right_package.release.empty());
}

}  // namespace vulnlore::version
