#include "source/syntax/language_detection.hpp"

#include <algorithm>
#include <cstdint>

#include "base/encoding.hpp"
#include "base/file_name.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::syntax {
namespace {

/// The marker that a file's contents need if its extension is ambiguous.
enum class Evidence : std::uint8_t { none, shebang, php_tag, template_tag };

Evidence get_required_evidence(std::string_view path) {
  static const WordSet script_extensions("cgi fcgi wsgi command");
  static const WordSet php_extensions("inc module install theme engine profile ctp thtml");
  static const WordSet markup_extensions("html htm tpl tmpl");
  const auto name = get_file_name(path);
  const auto dot = name.rfind('.');
  if (dot == std::string_view::npos) return Evidence::shebang;
  const auto extension = to_lower(name.substr(dot + 1));
  if (script_extensions.contains(extension)) return Evidence::shebang;
  if (php_extensions.contains(extension)) return Evidence::php_tag;
  return markup_extensions.contains(extension) ? Evidence::template_tag : Evidence::none;
}

/// Looks up the interpreter in the shebang of `text`: `python` for `#!/usr/bin/env python3.12`.
const Language* find_language_by_shebang(std::string_view text) {
  constexpr std::size_t max_shebang_bytes = 256;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (!text.starts_with("#!")) return nullptr;
  const auto line = text.substr(2, std::min(text.find_first_of("\r\n"), max_shebang_bytes) - 2);
  for (const auto word : split_text(line, ' ')) {
    auto program = get_file_name(word);
    program = program.substr(0, program.find_last_not_of("0123456789.") + 1);
    if (program.empty()) continue;
    for (const auto& language : get_languages()) {
      if (std::ranges::contains(split_text(language.interpreters, ' '), program)) return &language;
    }
  }
  return nullptr;
}

bool has_php_tag(std::string_view text) {
  return text.contains("<?php") || text.contains("<?PHP") || text.contains("<?=") ||
         (text.starts_with("<?") && !text.starts_with("<?xml"));
}

const Language* find_language_by_template_tag(std::string_view text) {
  if (text.contains("{%") && text.contains("%}")) return find_language_by_id("jinja");
  if (text.contains("{{") && text.contains("}}")) return find_language_by_id("handlebars");
  if (text.contains("<%") && text.contains("%>")) return find_language_by_id("ejs");
  return text.contains("{$") ? find_language_by_id("smarty") : nullptr;
}

}  // namespace

bool may_be_source(std::string_view path) {
  return find_language_by_path(path) != nullptr || find_template_language(path) != nullptr ||
         get_required_evidence(path) != Evidence::none;
}

const Language* detect_language(std::string_view path,
                                const std::function<std::string()>& read_bytes, Units units) {
  if (const auto* language = find_template_language(path);
      language != nullptr && units == Units::all) {
    return language;
  }
  if (const auto* language = find_language_by_path(path)) return language;
  const auto evidence = get_required_evidence(path);
  if (evidence == Evidence::none || (evidence == Evidence::template_tag && units != Units::all)) {
    return nullptr;
  }
  // A shebang line works only in an ASCII-compatible file; the other files may be UTF-16.
  const auto text = evidence == Evidence::shebang ? read_bytes() : to_utf8(read_bytes());
  if (evidence == Evidence::shebang) {
    const auto* language = find_language_by_shebang(text);
    if (language != nullptr) return language;
    if (path.ends_with("Rakefile")) return find_language_by_id("ruby");
    return text.starts_with("<?php") ? find_language_by_id("php") : nullptr;
  }
  if (evidence == Evidence::template_tag) {
    if (const auto* language = find_language_by_template_tag(text)) return language;
  }
  return has_php_tag(text) ? find_language_by_id("php") : nullptr;
}

}  // namespace vulnlore::syntax
