#pragma once

// Version mentions, and the role that their surrounding cue words give them.

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "advisory/extract/tokens.hpp"

namespace vulnlore::extract {

/// The status that a clause asserts for a version.
enum class Polarity { affected, fix, advice, unaffected, exception };

struct Mention {
  std::size_t token_index = 0;
  /// The bound type that the preceding cue words indicate, or `outside`.
  Tag cue = Tag::outside;
  Polarity polarity = Polarity::affected;
  /// A verb such as "fixed" or "affects" is adjacent to the mention's list.
  bool adjacent_to_verb = false;
  /// True for "after 1.0", false for "from 1.0".
  bool is_exclusive = false;
  bool and_earlier = false;
  bool and_later = false;
  /// True for "7.0 all versions".
  bool covers_branch = false;
  /// Only cues, separators and names occur between the previous mention and this mention.
  bool joined = false;
  /// The tokens since the previous mention include a comma or "and".
  bool separated = false;
  /// The tokens since the previous mention include a semicolon or "but".
  bool starts_clause = false;
  /// The tokens since the previous mention include a product.
  bool after_product = false;
  /// The mention follows a capitalized name that is not tagged as an affected product.
  bool after_other_name = false;
  /// The preceding name is a platform or dependency, as in "on Windows".
  bool after_environment = false;
  /// True for "as of 1.0".
  bool follows_as_of = false;
};

std::vector<Mention> find_mentions(const Tokens& tokens);

/// Sets each mention's polarity from the verbs of its clause. The last step of `find_mentions`.
void set_polarities(const Tokens& tokens, std::span<Mention> mentions);

/// Removes the first run of joined mentions from `mentions` and returns the run.
template <class T>
std::span<T> consume_list(std::span<T>& mentions) {
  std::size_t length = 1;
  while (length < mentions.size() && mentions[length].joined) ++length;
  return std::exchange(mentions, mentions.subspan(length)).first(length);
}

}  // namespace vulnlore::extract
