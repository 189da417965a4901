#pragma once

#include <cstddef>
#include <string_view>

namespace vulnlore {

/// Strips English inflections from `word`, so that "escaped" and "escapes" both become "escap".
constexpr std::string_view remove_inflection(std::string_view word) {
  constexpr std::size_t min_stem_length = 3;
  for (const std::string_view suffix : {"ing", "ed", "s", "e"}) {
    if (word.size() >= min_stem_length + suffix.size() && word.ends_with(suffix) &&
        !word.ends_with("ss")) {
      word.remove_suffix(suffix.size());
    }
  }
  return word;
}

}  // namespace vulnlore
