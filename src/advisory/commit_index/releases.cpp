#include "advisory/commit_index/releases.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "advisory/version/order.hpp"
#include "advisory/version/range.hpp"
#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::commit_index {
namespace {

using version::compare;
using version::is_number;

/// Returns "1.2" for "1.2-rc1".
std::string get_numeric_prefix(std::string_view version) {
  const auto parts = version::split_alphanumeric_runs(version);
  const std::span numbers(parts.begin(), std::ranges::find_if_not(parts, is_number));
  return fmt::to_string(fmt::join(numbers, "."));
}

std::string remove_separators(std::string_view version) {
  std::string digits(version);
  std::erase(digits, '.');
  std::erase(digits, '-');
  return digits;
}

bool have_same_major(std::string_view left, std::string_view right) {
  const auto get_major = [](std::string_view version) {
    version = version::strip_version_prefix(version);
    return version::consume_while(version, is_digit);
  };
  return get_major(left) == get_major(right);
}

/// Returns "1.9.0" for "libssh2-1.9.0", whose first digit belongs to the product name.
std::string_view skip_numbered_name(std::string_view tag) {
  constexpr auto digits = "0123456789";
  const auto number = tag.find_first_of(digits);
  const auto gap = tag.find_first_not_of(digits, number);
  if (gap == std::string_view::npos || number < 2 || !is_letter(tag[number - 1])) return tag;
  const auto rest = tag.substr(gap + 1);
  const auto dot = rest.find_first_not_of(digits);
  const bool is_dotted = dot > 0 && dot != std::string_view::npos && rest[dot] == '.';
  return tag[gap] != '.' && !is_letter(tag[gap]) && is_dotted ? rest : tag;
}

}  // namespace

std::string_view get_tag_prefix(std::string_view tag) {
  return tag.substr(0, tag.find_first_of("0123456789"));
}

std::string parse_tag_version(std::string_view tag) {
  const auto parts = version::split_alphanumeric_runs(
      to_lower(skip_numbered_name(tag.substr(tag.find_last_of("/@") + 1))));
  // A product name may contain a number too, as in "struts2-parent-2.3.14".
  std::span<const std::string> longest;
  for (auto position = parts.begin(); position != parts.end();) {
    const auto begin = std::find_if(position, parts.end(), is_number);
    position = std::find_if_not(begin, parts.end(), is_number);
    if (position - begin > std::ssize(longest)) longest = {begin, position};
  }
  if (longest.empty()) return "";
  std::vector<std::string> kept(longest.begin(), std::span(parts).end());
  // The letters are a separator in "r1rv56", but a pre-release label in "v1rc2".
  if (longest.size() == 1 && kept.size() > 2 && kept[1].size() > 1 && is_number(kept[2]) &&
      compare("1" + kept[1], "1") > 0) {
    kept.erase(kept.begin() + 1);
  }
  return fmt::to_string(fmt::join(kept, "."));
}

ReleaseIndex::ReleaseIndex(std::span<const git::Ref> refs, const CommitIndex& index)
    : index_(index) {
  std::map<std::string_view, int> tags_by_prefix;
  for (const auto& ref : refs) {
    auto version = ref.is_tag ? parse_tag_version(ref.name) : "";
    if (version.empty()) continue;
    const auto position = *index.find_position(ref.commit);
    ++tags_by_prefix[get_tag_prefix(ref.name)];
    releases_.push_back(
        {ref.name, std::move(version), position, index.get_commits()[position].time});
  }
  // Among tags with equal versions, prefer the most frequent prefix, then the shortest tag.
  std::ranges::stable_sort(releases_, {}, [&](const Release& release) {
    return std::pair(-tags_by_prefix.at(get_tag_prefix(release.tag)), release.tag.size());
  });
  std::ranges::stable_sort(
      releases_, [](const auto& a, const auto& b) { return compare(a, b) < 0; }, &Release::version);
  const auto duplicates = std::ranges::unique(
      releases_, [](const auto& a, const auto& b) { return compare(a, b) == 0; },
      &Release::version);
  releases_.erase(duplicates.begin(), duplicates.end());
  // A version is a pre-release only if its final release exists: some projects release only alphas.
  for (auto& release : releases_) {
    const auto numbers = get_numeric_prefix(release.version);
    const auto next = find_lower_bound(numbers);
    release.is_pre_release = compare(release.version, numbers) < 0 && next != releases_.end() &&
                             compare(next->version, numbers) == 0;
  }
}

ReleaseIndex::Iterator ReleaseIndex::find_lower_bound(std::string_view version) const {
  return std::ranges::partition_point(
      releases_, [&](const Release& release) { return compare(release.version, version) < 0; });
}

const Release* ReleaseIndex::find_exact(std::string_view version) const {
  const auto next = find_lower_bound(version);
  if (next != releases_.end()) {
    // OpenSSH's 7.4 is tagged as 7.4p1.
    const bool is_suffixed = compare(get_numeric_prefix(next->version), version) == 0;
    if (is_suffixed || compare(next->version, version) == 0) return &*next;
  }
  // "ANT_170" is 1.7.0, and "20180716" is 2018-07-16.
  const auto digits = remove_separators(version);
  constexpr std::size_t min_packed_digits = 3;
  if (digits.size() < min_packed_digits) return nullptr;
  const auto packed = std::ranges::find_if(releases_, [&](const Release& release) {
    return release.version == digits ||
           (version == digits && remove_separators(release.version) == digits);
  });
  return packed == releases_.end() ? nullptr : &*packed;
}

const Release* ReleaseIndex::find_last_below(std::string_view version) const {
  const auto next = find_lower_bound(version);
  if (next == releases_.begin()) return nullptr;
  return have_same_major(std::prev(next)->version, version) ? &*std::prev(next) : nullptr;
}

const Release* ReleaseIndex::find_first_above(std::string_view version) const {
  const auto next = find_lower_bound(version);
  return next != releases_.end() && have_same_major(next->version, version) ? &*next : nullptr;
}

const Release* ReleaseIndex::find_last_on_branch(std::string_view branch) const {
  for (const auto& release : releases_ | std::views::reverse) {
    if (version::is_on_branch(release.version, branch)) return &release;
  }
  return nullptr;
}

const Release* ReleaseIndex::find_previous(const Release& release) const {
  for (const auto& other : std::span(releases_.data(), &release) | std::views::reverse) {
    if (other.time <= release.time && other.commit != release.commit &&
        (release.is_pre_release || !other.is_pre_release)) {
      return &other;
    }
  }
  return nullptr;
}

const Release* ReleaseIndex::find_next(const Release& release) const {
  for (const auto& other : std::span(&release + 1, releases_.data() + releases_.size())) {
    if (other.time >= release.time && other.commit != release.commit &&
        (release.is_pre_release || !other.is_pre_release)) {
      return &other;
    }
  }
  return nullptr;
}

std::vector<const Release*> ReleaseIndex::find_first_containing(
    const CherryPickGroup& group) const {
  const auto contains = index_.compute_containing_commits(group);
  std::vector<const Release*> first;
  for (const bool pre_releases : {false, true}) {
    const Release* previous = nullptr;
    for (const auto& release : releases_) {
      if (release.is_pre_release != pre_releases) continue;
      if (contains[release.commit] && (previous == nullptr || !contains[previous->commit])) {
        // An unrelated tag between two releases must not make the later release the first of a
        // line.
        const auto* earlier = find_previous(release);
        if (earlier == nullptr || !contains[earlier->commit]) first.push_back(&release);
      }
      previous = &release;
    }
    if (!first.empty()) break;
  }
  return first;
}

}  // namespace vulnlore::commit_index
