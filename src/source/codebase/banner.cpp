#include "source/codebase/banner.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::codebase {
namespace {

constexpr auto npos = std::string_view::npos;

/// Returns the length of the comment or file prologue at the start of `text`, or 0.
std::size_t get_comment_length(std::string_view text) {
  const auto find_end = [&](std::string_view terminator) {
    return std::min(text.find(terminator, 2), text.size()) + terminator.size();
  };
  if (text.starts_with("/*")) return find_end("*/");
  if (text.starts_with(R"(""")")) return find_end(R"(""")");
  const bool is_hash_comment = text.starts_with('#') && (text.size() == 1 || !is_letter(text[1]));
  if (text.starts_with("//") || is_hash_comment) return find_end("\n");
  for (const std::string_view prologue :
       {"<?php", "\"use strict\"", "'use strict'", ";", "\ufeff"}) {
    if (text.starts_with(prologue)) return prologue.size();
  }
  return 0;
}

/// Returns the text after the copyright sign and the years, or "" if `line` is not a copyright
/// line.
std::string_view get_holder(std::string_view line) {
  constexpr std::size_t max_holder_bytes = 80;
  // License terms use the word too: "the above copyright notice".
  static const WordSet legal_terms("notice notices holder holders owner owners and law license");
  const auto lowercase = to_lower(line);
  std::size_t offset = 0;
  for (const std::string_view sign : {"copyright", "(c)", "©"}) {
    const auto sign_offset = lowercase.find(sign, offset);
    if (sign_offset != npos && (offset == 0 || sign_offset <= offset + 2)) {
      offset = sign_offset + sign.size();
    }
  }
  if (offset == 0) return {};
  const auto statement = line.substr(offset, max_holder_bytes);
  const std::string_view holder(std::ranges::find_if(statement, is_letter), statement.end());
  const std::string_view years(statement.begin(), holder.begin());
  if (holder.empty() || std::ranges::any_of(years, is_digit)) return holder;
  const std::string_view first_word(holder.begin(), std::ranges::find_if_not(holder, is_letter));
  return is_upper(holder.front()) && !legal_terms.contains(to_lower(first_word)) ? holder : "";
}

}  // namespace

std::string_view get_banner(std::string_view text) {
  std::size_t offset = 0;
  while (true) {
    offset = std::min(text.find_first_not_of(" \t\r\n", offset), text.size());
    const auto length = get_comment_length(text.substr(offset));
    if (length == 0) return text.substr(0, offset);
    offset += length;
  }
}

NameWords get_name_words(std::string_view name) {
  static const WordSet generic_words(
      "the and inc ltd llc gmbh corp corporation company all rights reserved author authors other "
      "others contributors contributor developers team project group foundation software free fsf "
      "present year name owner copyright license licensed licence under mit gpl gnu bsd see file "
      "for http https www com org net github gmail");
  NameWords words;
  for_each_word(name, [&](std::string_view word) {
    auto lowercase = to_lower(word);
    if (word.size() > 2 && !generic_words.contains(lowercase)) words.insert(std::move(lowercase));
  });
  return words;
}

NameWords find_copyright_holders(std::string_view text) {
  NameWords holders;
  for (const auto line : split_text(text, '\n')) holders.merge(get_name_words(get_holder(line)));
  return holders;
}

bool mentions_license(std::string_view banner) {
  constexpr std::array terms = {"licen", "Licen", "LICEN", "MIT", "BSD", "GPL", "ublic domain"};
  return std::ranges::any_of(terms, [&](const char* term) { return banner.contains(term); });
}

bool has_release_version(std::string_view text) {
  int period_count = 0;
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == '.' && is_digit(text[i - 1]) && is_digit(text[i + 1])) {
      if (++period_count == 2) return true;
    } else if (!is_digit(text[i])) {
      period_count = 0;
    }
  }
  return false;
}

}  // namespace vulnlore::codebase
