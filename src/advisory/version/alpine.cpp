// Alpine's apk versions: numbers, an optional letter, "_" suffixes and a "-r" package revision.

#include <map>

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::version {
namespace {

/// `rank` is negative for a pre-release, 0 for no suffix and positive for a later snapshot.
struct Suffix {
  int rank = 0;
  std::string_view number;
};

struct ApkVersion {
  std::vector<std::string> release;
  std::vector<Suffix> suffixes;
  std::string_view revision;
};

ApkVersion parse_apk_version(std::string_view version) {
  static const std::map<std::string_view, int> ranks = {{"alpha", -4}, {"beta", -3}, {"pre", -2},
                                                        {"rc", -1},    {"cvs", 1},   {"svn", 2},
                                                        {"git", 3},    {"hg", 4},    {"p", 5}};
  ApkVersion parsed;
  if (const auto offset = version.rfind("-r");
      offset != std::string_view::npos && is_number(version.substr(offset + 2))) {
    parsed.revision = version.substr(offset + 2);
    version = version.substr(0, offset);
  }
  auto [release, rest] = split_once(split_once(version, '~').first, '_');
  parsed.release = split_alphanumeric_runs(release);
  for (; !rest.empty(); rest = split_once(rest, '_').second) {
    const auto rank = ranks.find(consume_while(rest, is_letter));
    parsed.suffixes.push_back(
        {rank == ranks.end() ? 0 : rank->second, consume_while(rest, is_digit)});
  }
  return parsed;
}

Order compare_suffixes(const Suffix& left, const Suffix& right) {
  if (left.rank != right.rank) return left.rank <=> right.rank;
  return compare_numbers(left.number, right.number);
}

}  // namespace

Order compare_alpine(std::string_view left, std::string_view right) {
  const auto a = parse_apk_version(left);
  const auto b = parse_apk_version(right);
  Order order = compare_lists(a.release, b.release, compare_words_then_numbers);
  if (order == 0) order = compare_padded(a.suffixes, b.suffixes, {}, compare_suffixes);
  return order != 0 ? order : compare_numbers(a.revision, b.revision);
}

}  // namespace vulnlore::version
