#include "source/syntax/component.hpp"

#include <algorithm>
#include <cstdint>

#include "source/syntax/masking.hpp"

namespace vulnlore::syntax {
namespace {

bool is_start_tag(std::string_view text, std::string_view name) {
  return text.size() > name.size() + 1 && text.substr(1).starts_with(name) &&
         std::string_view("> \t\r\n").contains(text[name.size() + 1]);
}

/// The offset after the `>` of the tag at `offset`. Attribute values may contain `>`.
std::size_t find_tag_end(std::string_view text, std::size_t offset) {
  while ((offset = text.find_first_of(">\"'", offset)) != std::string_view::npos) {
    if (text[offset] == '>') return offset + 1;
    offset = text.find(text[offset], offset + 1);
    if (offset == std::string_view::npos) break;
    ++offset;
  }
  return text.size();
}

/// The value of the attribute `name` in `tag`, up to its first character that is not a letter.
std::string_view find_attribute(std::string_view tag, std::string_view name) {
  for (const auto offset : find_words(tag, name)) {
    if (!tag.substr(offset + name.size()).starts_with('=')) continue;
    const auto value =
        tag.substr(std::min(tag.find_first_not_of("=\"'", offset + name.size()), tag.size()));
    return {value.begin(), std::ranges::find_if_not(value, is_letter)};
  }
  return "";
}

}  // namespace

Component split_component(std::string_view text) {
  Component component{.script = std::string(text), .language = find_language_by_id("javascript")};
  std::size_t markup_begin = 0;
  std::size_t script_end = 0;
  const auto add_markup = [&](std::size_t end) {
    component.markup.push_back(
        {static_cast<std::uint32_t>(markup_begin), static_cast<std::uint32_t>(end)});
  };
  for (auto offset = text.find('<'); offset != std::string_view::npos;
       offset = text.find('<', offset)) {
    const auto rest = text.substr(offset);
    const bool is_script = is_start_tag(rest, "script");
    if (!is_script && !is_start_tag(rest, "style")) {
      offset = rest.starts_with("<!--") ? text.find("-->", offset) : offset + 1;
      continue;
    }
    const auto content = find_tag_end(text, offset);
    const auto tag = text.substr(offset, content - offset);
    const auto content_end =
        tag.ends_with("/>")
            ? content
            : std::min(text.find(is_script ? "</script" : "</style", content), text.size());
    add_markup(offset);
    offset = markup_begin = tag.ends_with("/>") ? content : find_tag_end(text, content_end);
    if (!is_script || tag.contains("json")) continue;

    mask_dead_code(component.script, script_end, content);
    script_end = content_end;
    const auto lang = find_attribute(tag, "lang");
    if (lang == "ts" || lang == "typescript") component.language = find_language_by_path(".ts");
    if (lang == "tsx") component.language = find_language_by_path(".tsx");
  }
  add_markup(text.size());
  mask_dead_code(component.script, script_end, text.size());
  return component;
}

}  // namespace vulnlore::syntax
