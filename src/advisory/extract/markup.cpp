#include "advisory/extract/markup.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "advisory/extract/document.hpp"
#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

std::optional<Markup> match_entity(std::string_view text) {
  using enum Markup::Effect;
  constexpr auto entities = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"&nbsp;", ""},   {"&#160;", ""},   {"&#xa0;", ""},   {"&ensp;", ""},   {"&emsp;", ""},
       {"&thinsp;", ""}, {"&lt;", "<"},    {"&#60;", "<"},   {"&gt;", ">"},    {"&#62;", ">"},
       {"&le;", "≤"},    {"&ge;", "≥"},    {"&#61;", "="},   {"&amp;", "&"},   {"&quot;", "\""},
       {"&#34;", "\""},  {"&apos;", "'"},  {"&#39;", "'"},   {"&#039;", "'"},  {"&#x27;", "'"},
       {"&rsquo;", "’"}, {"&ldquo;", "“"}, {"&rdquo;", "”"}, {"&ndash;", "–"}, {"&#8211;", "–"},
       {"&mdash;", "—"}, {"&reg;", "®"},   {"&trade;", "™"}});
  constexpr std::size_t max_entity_bytes = 8;
  const auto prefix = to_lower(text.substr(0, max_entity_bytes));
  for (const auto& [entity, character] : entities) {
    if (prefix.starts_with(entity)) {
      return Markup{character.empty() ? space : punctuation, entity.size(), character};
    }
  }
  return std::nullopt;
}

std::optional<Markup> match_tag(std::string_view text) {
  using enum Markup::Effect;
  constexpr std::size_t max_tag_bytes = 400;
  text = text.substr(0, max_tag_bytes);
  const auto end = text.find_first_of("<>", 1);
  if (end == std::string_view::npos || text[end] != '>') return std::nullopt;
  auto content = text.substr(1, end - 1);
  if (content.starts_with('/')) content.remove_prefix(1);
  const auto name = to_lower(content.substr(0, content.find_first_of(" /\t\r\n")));
  if (is_one_of(name, "p h1 h2 h3 h4 h5 h6 div blockquote pre table hr")) {
    return Markup{paragraph_break, end + 1};
  }
  if (is_one_of(name, "br li ul ol dl dt dd tr")) return Markup{line_break, end + 1};
  if (is_one_of(name, "a b i u em strong span code tt font sub sup small td th thead tbody")) {
    return Markup{space, end + 1};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Markup> match_markup(std::string_view text) {
  if (text.starts_with('&')) return match_entity(text);
  return text.starts_with('<') ? match_tag(text) : std::nullopt;
}

}  // namespace vulnlore::extract
