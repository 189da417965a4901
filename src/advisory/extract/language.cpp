#include "advisory/extract/language.hpp"

#include <algorithm>

namespace vulnlore::extract {

bool is_non_english(const Document& document) {
  constexpr std::string_view english_words =
      "the of and to is are was has have with that this which from for by before prior through "
      "earlier allows allow versions vulnerability issue affected affects fixed";
  // Common in German, Dutch, the Romance and Nordic languages, Polish, Turkish and Indonesian.
  constexpr std::string_view other_words =
      "der die das und ist eine einem einer ein von vor bis wurde zu mit het een van voor de la le "
      "les des du et une dans avant est el los las una un en que del para por antes anteriores "
      "permite permet em uma da di il che della prima och att og som er przed jest oraz dla ve bir "
      "yang dan sebelum";
  std::size_t english_count = 0;
  std::size_t other_count = 0;
  for (const auto& word : document.words) {
    if (word.is_punctuation) continue;
    if (is_one_of(word.lower, english_words)) ++english_count;
    if (is_one_of(word.lower, other_words)) ++other_count;
    // Six non-ASCII bytes count as one word, because some scripts have no spaces.
    other_count += std::ranges::count_if(word.lower, [](unsigned char c) { return c >= 0x80; }) / 6;
  }
  return other_count >= 2 && 4 * english_count <= other_count;
}

}  // namespace vulnlore::extract
