#include "source/syntax/c_definitions.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "source/syntax/c_macros.hpp"
#include "source/syntax/scope_stack.hpp"

namespace vulnlore::syntax {
namespace {

class DefinitionFinder {
 public:
  DefinitionFinder(const BracketedTokens& tokens, bool use_indentation)
      : tokens_(tokens), use_indentation_(use_indentation) {}

  CDefinitions find_definitions() {
    read_declarations(0, tokens_.size());
    return std::move(definitions_);
  }

 private:
  void read_declarations(std::size_t index, std::size_t end) {
    // A K&R header such as `f(a, b) int a;`, whose body follows the parameter declarations.
    DeclarationHeader old_style;
    std::size_t remaining_declarations = 0;
    while (index < end) {
      auto header = read_header(tokens_, index);
      const auto terminator = header.terminator;
      definitions_.is_cpp |= header.is_cpp;
      if (!tokens_.has_text(terminator, "{")) {
        if (const auto name_count = count_old_style_parameters(header)) {
          old_style = header;
          remaining_declarations = name_count;
        } else if (remaining_declarations > 0) {
          --remaining_declarations;
        }
        index = terminator + 1;
        continue;
      }
      if (remaining_declarations > 0 && terminator == index) {
        header = old_style;
        header.brace_kind = DeclarationHeader::BraceKind::function;
        header.terminator = terminator;
        header.first = skip_leading_macros(tokens_, header.first, header.declarator.first);
      }
      remaining_declarations = 0;
      index = read_braces(header);
    }
  }

  /// Returns the token index at which the next declaration starts.
  std::size_t read_braces(const DeclarationHeader& header) {
    const auto brace = header.terminator;
    if (header.brace_kind == DeclarationHeader::BraceKind::scope) {
      scopes_.push_scope(header.declarator.name, make_range(brace, tokens_.get_next_index(brace)));
      return brace + 1;
    }
    const auto last = header.brace_kind == DeclarationHeader::BraceKind::function
                          ? find_body_end(header)
                          : std::nullopt;
    if (!last) return tokens_.get_next_index(brace);

    const auto& declarator = header.declarator;
    definitions_.functions.push_back(
        {.name = declarator.name,
         .scope = qualify_name(scopes_.get_scope_at(brace), declarator.qualifier),
         .first = header.first,
         .parameters = declarator.parameters,
         .body = brace,
         .last = *last});
    scopes_.push_scope(declarator.name, make_range(brace, *last));
    read_local_classes(brace, *last);
    return *last + 1;
  }

  void read_local_classes(std::size_t index, std::size_t end) {
    for (; index < end; ++index) {
      const auto word = tokens_[index].text;
      if (word != "struct" && word != "class" && word != "union") continue;
      const auto after_tag = tokens_[index + 2].text;
      if (!tokens_.has_text(index + 1, "{") && !tokens_.has_text(index + 1, ":") &&
          after_tag != "{" && after_tag != ":" && after_tag != "final") {
        continue;
      }
      const auto header = read_header(tokens_, index);
      const auto closer = tokens_.find_closer(header.terminator);
      if (header.brace_kind == DeclarationHeader::BraceKind::scope && closer && *closer < end) {
        read_declarations(read_braces(header), *closer);
      }
      index = closer.value_or(header.terminator);
    }
  }

  /// The number of untyped parameter names in a K&R `header`; 0 for any other header.
  [[nodiscard]] std::size_t count_old_style_parameters(const DeclarationHeader& header) const {
    if (header.declarator.name.empty() || !tokens_[header.declarator.end].is_word()) return 0;
    std::size_t name_count = 0;
    for (auto index = header.declarator.parameters + 1; tokens_[index].is_word(); index += 2) {
      ++name_count;
      if (!tokens_.has_text(index + 1, ","))
        return tokens_.has_text(index + 1, ")") ? name_count : 0;
    }
    return 0;
  }

  [[nodiscard]] std::optional<std::size_t> find_body_end(const DeclarationHeader& header) const {
    auto last = tokens_.find_closer(header.terminator);
    if (use_indentation_) last = find_end_by_indentation(header, last);
    while (last && tokens_.has_text(*last + 1, "catch")) {
      const auto handler_end = tokens_.find_closer(tokens_.get_next_index(*last + 2));
      if (!handler_end) break;
      last = handler_end;
    }
    return last;
  }

  /// The index of the first `}` that starts a line and is indented no more than `header`.
  [[nodiscard]] std::optional<std::size_t> find_end_by_indentation(
      const DeclarationHeader& header, std::optional<std::size_t> matching_brace) const {
    const auto brace = header.terminator;
    const auto margin = get_indentation(tokens_[brace].starts_line ? brace : header.first);
    for (auto index = brace + 1; index < tokens_.size(); ++index) {
      if (index == matching_brace && !tokens_[index].starts_line &&
          get_indentation(index + 1) <= margin)
        break;
      if (tokens_.has_text(index, "}") && tokens_[index].starts_line &&
          get_indentation(index) <= margin)
        return index;
    }
    return matching_brace.value_or(tokens_.size() - 1);
  }

  /// The number of spaces and tabs before the token at `index`.
  [[nodiscard]] std::size_t get_indentation(std::size_t index) const {
    if (index == 0 || index >= tokens_.size()) return 0;
    const std::string_view gap(tokens_[index - 1].text.end(), tokens_[index].text.begin());
    return gap.size() - (gap.find_last_not_of(" \t") + 1);
  }

  static Range make_range(std::size_t begin, std::size_t end) {
    return {static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
  }

  const BracketedTokens& tokens_;
  bool use_indentation_;
  ScopeStack scopes_;
  CDefinitions definitions_;
};

}  // namespace

CDefinitions find_c_definitions(const BracketedTokens& tokens, bool use_indentation) {
  return DefinitionFinder(tokens, use_indentation).find_definitions();
}

}  // namespace vulnlore::syntax
