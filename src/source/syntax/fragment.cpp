#include "source/syntax/fragment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "source/syntax/c_lexer.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/parse.hpp"

namespace vulnlore::syntax {
namespace {

struct Wrapper {
  std::string prefix;
  std::string_view suffix;
};

/// The token before the first `(`. Used as the wrapper's class name, so that a constructor is not
/// parsed as a macro.
std::string_view find_function_name(std::string_view text) {
  constexpr std::size_t max_header_bytes = 500;
  const auto tokens = tokenize_c(text.substr(0, max_header_bytes));
  const auto bracket = std::ranges::find(tokens, "(", &CToken::text);
  return bracket == tokens.begin() ? "" : std::prev(bracket)->text;
}

/// The prefixes and suffixes to try around `text`, in decreasing order of probability.
std::vector<Wrapper> make_wrappers(std::string_view text, const Language& language) {
  // The `get("/", ...)` wrappers make a lambda a route handler, which is listed as a function.
  static const Wrapper in_class = {"class _ {", "}"};
  static const std::map<std::string_view, std::vector<Wrapper>> by_family = {
      {"java", {in_class, {R"(get("/",)", ");"}}},
      {"csharp", {in_class, {"class _ { int _ {", "}}"}, {R"(MapGet("/",)", ");"}}},
      {"javascript", {{}, in_class, {"({", "})"}}},
      {"php",
       {{"<?php class _ {", "}"},
        {"<?php", ";"},
        {"<?php class _ { public $_ {", "}}"},
        {"<?php get('/',", ");"}}},
      {"rust", {{}, {R"(get("/",)", ");"}}},
  };
  if (language.has_preprocessor) {
    return {{}, {fmt::format("struct {} {{", find_function_name(text)), "};"}};
  }
  if (language.is_indentation_sensitive && text.find_first_of(" \t") == 0) return {{"if 1:"}};
  const auto found = by_family.find(language.family);
  return found == by_family.end() ? std::vector<Wrapper>(1) : found->second;
}

}  // namespace

std::optional<ParsedFile> parse_fragment(std::string_view text, const Language& language) try {
  if (text.size() > max_source_bytes) return std::nullopt;
  std::optional<ParsedFile> first_with_errors;
  for (const auto& [prefix, suffix] : make_wrappers(text, language)) {
    auto source = parse_source(fmt::format("{}\n{}\n{}", prefix, text, suffix), language);
    if (source.functions.empty()) continue;
    if (source.status != ParseStatus::syntax_errors) return source;
    if (!first_with_errors) first_with_errors = std::move(source);
  }
  return first_with_errors;
} catch (const FileSkipped&) {
  return std::nullopt;
}

}  // namespace vulnlore::syntax
