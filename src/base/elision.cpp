#include "base/elision.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace vulnlore {

std::string elide_text(std::string_view text, std::size_t width) {
  if (get_display_width(text) <= width) return std::string(text);
  // Truncating by bytes is safe: a character's column count never exceeds its byte count.
  auto head = width / 4;
  auto tail = text.size() - (std::max<std::size_t>(width, 1) - 1 - head);
  while (head > 0 && is_continuation_byte(text[head])) --head;
  while (tail < text.size() && is_continuation_byte(text[tail])) ++tail;
  return fmt::format("{}…{}", text.substr(0, head), text.substr(tail));
}

}  // namespace vulnlore
