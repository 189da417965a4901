#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/error.hpp"
#include "base/number.hpp"
#include "base/words.hpp"

namespace vulnlore::store {

/// Returns true if `cell` is a positive label and false if it is negative. Throws for any other
/// value.
inline bool parse_label(std::string_view cell) {
  static const WordSet positives("true yes positive vulnerable");
  static const WordSet negatives("false no negative");
  auto word = to_lower(cell);
  std::ranges::replace(word, ',', '.');
  const auto number = parse_number(word);
  if (number == 1 || positives.contains(word)) return true;
  if (number == 0 || number == -1 || negatives.contains(word)) return false;
  throw Error(fmt::format("the label '{}' is neither 1 nor 0", cell));
}

}  // namespace vulnlore::store
