#include "advisory/version/schemes.hpp"

namespace vulnlore::version {
namespace {

/// Gem::Version's canonical segments: a hyphen means ".pre.", and no zeros precede the first word.
std::vector<std::string> parse_segments(std::string_view version) {
  std::string expanded;
  for (const char c : version) expanded += c == '-' ? std::string(".pre.") : std::string(1, c);
  auto segments = split_alphanumeric_runs(expanded);
  const auto first_word = std::ranges::find_if_not(segments, is_number);
  auto first_zero = first_word;
  while (first_zero != segments.begin() && is_zero(first_zero[-1])) --first_zero;
  segments.erase(first_zero, first_word);
  return segments;
}

}  // namespace

Order compare_rubygems(std::string_view left, std::string_view right) {
  return compare_padded(parse_segments(left), parse_segments(right), {"0"},
                        compare_words_then_numbers);
}

}  // namespace vulnlore::version
