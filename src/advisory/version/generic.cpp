#include <map>

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::version {
namespace {

/// `rank` is negative for a pre-release label, 0 for the end of the version and 1 otherwise.
struct Part {
  int rank = 0;
  std::string text;
};

Part make_ranked_part(const std::string& token, bool number_follows) {
  static const std::map<std::string_view, int> pre_release_ranks = {
      {"dev", -6},  {"snapshot", -6}, {"nightly", -6}, {"canary", -6},
      {"next", -6}, {"alpha", -5},    {"beta", -4},    {"milestone", -3},
      {"pre", -2},  {"preview", -2},  {"rc", -1}};
  // 1.0b2 is a beta, but 1.0.2b is a later release.
  static const std::map<std::string_view, int> abbreviation_ranks = {
      {"a", -5}, {"b", -4}, {"m", -3}};
  if (pre_release_ranks.contains(token)) return {pre_release_ranks.at(token), ""};
  if (number_follows && abbreviation_ranks.contains(token))
    return {abbreviation_ranks.at(token), ""};
  return {1, token};
}

std::vector<Part> parse_parts(std::string_view version) {
  static const WordSet ignored_labels("final ga release lts elts");
  std::vector<Part> parts;
  const auto drop_trailing_zeros = [&] {
    while (parts.size() > 1 && is_zero(parts.back().text)) parts.pop_back();
  };
  const auto tokens = split_alphanumeric_runs(to_lower(strip_version_prefix(version)));
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!is_number(tokens[i])) drop_trailing_zeros();
    if (ignored_labels.contains(tokens[i])) continue;
    parts.push_back(make_ranked_part(tokens[i], i + 1 < tokens.size() && is_number(tokens[i + 1])));
  }
  drop_trailing_zeros();
  return parts;
}

}  // namespace

Order compare_generic(std::string_view left, std::string_view right) {
  return compare_padded(parse_parts(left), parse_parts(right), {},
                        [](const Part& a, const Part& b) {
                          return a.rank != b.rank ? Order(a.rank <=> b.rank)
                                                  : compare_words_then_numbers(a.text, b.text);
                        });
}

}  // namespace vulnlore::version
