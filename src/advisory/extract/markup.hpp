#pragma once

// Matches HTML markup in descriptions without rewriting the text, to preserve byte offsets.

#include <cstddef>
#include <optional>
#include <string_view>

namespace vulnlore::extract {

struct Markup {
  enum class Effect { space, line_break, paragraph_break, punctuation };

  Effect effect = Effect::space;
  std::size_t length = 0;
  /// The character that an entity with Effect::punctuation stands for.
  std::string_view character;
};

/// Matches a text-formatting tag or a character entity at the start of `text`.
std::optional<Markup> match_markup(std::string_view text);

}  // namespace vulnlore::extract
