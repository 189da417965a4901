#pragma once

#include <cstddef>
#include <string_view>
#include <unordered_set>

#include "base/text.hpp"

namespace vulnlore {

/// Calls `visit` with each word of `text`, split at case changes and at every character that is
/// not an ASCII letter: "parseHTTPHeader2" yields "parse", "HTTP" and "Header".
void for_each_word(std::string_view text, auto visit) {
  for (std::size_t begin = 0; begin < text.size();) {
    auto end = begin;
    while (end < text.size() && is_upper(text[end])) ++end;
    if (end - begin > 1 && end < text.size() && is_lower(text[end])) {
      --end;
    } else {
      while (end < text.size() && is_lower(text[end])) ++end;
    }
    if (end > begin) visit(text.substr(begin, end - begin));
    begin = end > begin ? end : begin + 1;
  }
}

/// A set of the space-separated words of `literal`, which must outlive the set.
class WordSet {
 public:
  explicit WordSet(std::string_view literal) {
    for (const auto word : split_text(literal, ' ')) words_.insert(word);
  }
  [[nodiscard]] bool contains(std::string_view word) const { return words_.contains(word); }

 private:
  std::unordered_set<std::string_view> words_;
};

}  // namespace vulnlore
