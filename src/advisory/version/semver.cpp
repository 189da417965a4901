#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::version {
namespace {

Order compare_identifiers(std::string_view left, std::string_view right) {
  if (is_number(left) && is_number(right)) return compare_numbers(left, right);
  return std::pair(!is_number(left), left) <=> std::pair(!is_number(right), right);
}

}  // namespace

Order compare_semver(std::string_view left, std::string_view right) {
  const auto [left_core, left_pre] =
      split_once(split_once(strip_version_prefix(left), '+').first, '-');
  const auto [right_core, right_pre] =
      split_once(split_once(strip_version_prefix(right), '+').first, '-');
  const auto core_order =
      compare_padded(split_alphanumeric_runs(left_core), split_alphanumeric_runs(right_core), {"0"},
                     compare_words_then_numbers);
  if (core_order != 0) return core_order;
  if (left_pre.empty() || right_pre.empty()) return left_pre.empty() <=> right_pre.empty();
  return compare_lists(split_text(left_pre, '.'), split_text(right_pre, '.'), compare_identifiers);
}

/// Unlike SemVer, Pub orders build metadata, and sorts a version without metadata first.
Order compare_pub(std::string_view left, std::string_view right) {
  if (const auto order = compare_semver(left, right); order != 0) return order;
  const auto left_build = split_once(left, '+').second;
  const auto right_build = split_once(right, '+').second;
  if (left_build.empty() || right_build.empty()) return right_build.empty() <=> left_build.empty();
  return compare_lists(split_text(left_build, '.'), split_text(right_build, '.'),
                       compare_identifiers);
}

Order compare_nuget(std::string_view left, std::string_view right) {
  return compare_semver(to_lower(left), to_lower(right));
}

}  // namespace vulnlore::version
