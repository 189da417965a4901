#include "source/syntax/c_outline.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>

#include "source/syntax/c_definitions.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/masking.hpp"

namespace vulnlore::syntax {
namespace {

/// The token indices of the names that the parameter list of `definition` declares.
std::vector<std::size_t> find_parameter_names(const BracketedTokens& tokens,
                                              const CDefinition& definition) {
  const bool old_style = tokens.has_text(definition.body - 1, ";");
  const auto end = tokens.get_next_index(definition.parameters);
  std::vector<std::size_t> names;
  bool in_default_value = false;
  for (auto index = definition.parameters + 1; index < end; index = tokens.get_next_index(index)) {
    if (tokens.has_text(index, "=") || tokens.has_text(index, ","))
      in_default_value = tokens.has_text(index, "=");
    if (!tokens[index].is_word() || in_default_value || is_c_keyword(tokens[index].text)) continue;
    const auto before = tokens[index - 1].text;
    const auto after = tokens[index + 1].text;
    const bool has_type = before != "(" && before != "," && before != "::" && before != "const";
    if ((has_type || old_style) && (after == "," || after == ")" || after == "[" || after == "=")) {
      names.push_back(index);
    }
    index = tokens.skip_template_arguments(index + 1).value_or(index + 1) - 1;
  }
  return names;
}

/// The number of tokens in the import, conditional, namespace header or access specifier that
/// `tokens` starts with; 0 if it starts with other code.
std::size_t count_import_tokens(std::span<const CToken> tokens) {
  constexpr std::size_t max_header_tokens = 32;
  if (tokens.size() < 2) return 0;
  const auto first = tokens[0].text;
  const auto second = tokens[1].text;
  if (tokens[0].in_directive) {
    if (!tokens[0].starts_line) return 0;
    const auto end = std::ranges::find_if(tokens.subspan(1), [](const CToken& token) {
      return token.starts_line || !token.in_directive;
    });
    const auto directive = std::span(tokens.begin(), end);
    // A `#define` without a value is an include guard or a feature switch.
    const bool has_value =
        std::ranges::any_of(directive | std::views::drop(3), is_code, &CToken::category);
    return second == "define" && has_value ? 0 : directive.size();
  }
  if (second == ":" && (first == "public" || first == "protected" || first == "private")) return 2;
  if (first == "extern" && second == R"("C")") return 2;
  if (first != "namespace" && (first != "using" || second != "namespace")) return 0;
  const auto header = tokens.first(std::min(tokens.size(), max_header_tokens));
  const auto last = std::ranges::find_if(
      header, [](const CToken& token) { return token.text == "{" || token.text == ";"; });
  return last == header.end() ? 0 : last - header.begin() + 1;
}

bool compare_start_offsets(const Node& a, const Node& b) { return a.bytes.begin < b.bytes.begin; }

}  // namespace

COutline::COutline(ParsedFile& source) : Outline(source), code_(source.text) {
  mask_trail_bytes(code_);
  tokens_ = tokenize_c(code_);
  variants_ = split_into_variants(tokens_);
  find_functions();
  std::ranges::stable_sort(spans_, {}, [](const FunctionSpan& span) { return span.tokens.begin; });
  for (std::size_t i = 0; i < spans_.size(); ++i) {
    auto& function = spans_[i].function;
    function.is_nested = !extents_.empty() && function.bytes.begin < extents_.back().end;
    if (function.is_nested) continue;
    extents_.push_back(function.bytes);
    outermost_indices_.push_back(i);
  }
}

void COutline::find_functions() {
  // Maps each body's last token index to its first. A variant inside a body contains statements,
  // not functions.
  std::map<std::uint32_t, std::uint32_t> bodies;
  for (std::size_t variant_index = 0; variant_index < variants_.size(); ++variant_index) {
    const auto& [token_indices, branch_index] = variants_[variant_index];
    const auto enclosing_body = bodies.upper_bound(branch_index);
    if (enclosing_body != bodies.end() && enclosing_body->second < branch_index) continue;

    const BracketedTokens tokens(tokens_, variants_[variant_index]);
    const bool is_unbalanced = variant_index == 0 && !tokens.has_balanced_braces();
    if (is_unbalanced) source_.status = ParseStatus::unbalanced_braces;
    auto definitions = find_c_definitions(tokens, is_unbalanced);
    if (definitions.is_cpp) source_.language = find_language_by_id("cpp");

    const auto get_byte_range = [&](std::size_t first, std::size_t last) {
      return Range{get_token_bytes(tokens[first]).begin, get_token_bytes(tokens[last]).end};
    };
    std::size_t outer_end = 0;
    for (auto& definition : definitions.functions) {
      auto& span = spans_.emplace_back(FunctionSpan{
          .function = {.name = std::move(definition.name),
                       .scope = std::move(definition.scope),
                       .bytes = get_byte_range(definition.first, definition.last),
                       .parameter_bytes =
                           get_byte_range(definition.parameters,
                                          tokens.get_next_index(definition.parameters) - 1)},
          .variant_index = variant_index,
          .tokens = {token_indices[definition.first], token_indices[definition.last] + 1},
          .body = {static_cast<std::uint32_t>(definition.body),
                   static_cast<std::uint32_t>(definition.last + 1)}});
      for (const auto name : find_parameter_names(tokens, definition)) {
        span.parameter_offsets.push_back(get_token_bytes(tokens[name]).begin);
      }
      if (definition.last > outer_end)
        bodies[token_indices[definition.last]] = token_indices[definition.body];
      outer_end = std::max(outer_end, definition.last);
    }
  }
}

Range COutline::get_token_bytes(const CToken& token) const {
  const auto begin = static_cast<std::uint32_t>(token.text.data() - code_.data());
  return {begin, begin + static_cast<std::uint32_t>(token.text.size())};
}

Node COutline::make_node(const CToken& token) const {
  const bool is_keyword = token.is_word() && is_c_keyword(token.text);
  return {.bytes = get_token_bytes(token),
          .category = is_keyword ? NodeCategory::keyword : token.category};
}

TopLevelFacts COutline::read_file() {
  TopLevelFacts facts;
  std::uint32_t next_token = 0;
  for (std::size_t index = 0; index < outermost_indices_.size(); ++index) {
    const auto tokens = spans_[outermost_indices_[index]].tokens;
    read_top_level({next_token, tokens.begin}, facts);
    read_function(index);
    next_token = tokens.end;
  }
  read_top_level({next_token, static_cast<std::uint32_t>(tokens_.size())}, facts);
  return facts;
}

/// Appends `tokens` as nodes. Top-level code has no syntax tree, so `depth` is 2 * the number of
/// open brackets, plus 1 inside a declaration; `PieceCutter` cuts at the minimum depth.
void COutline::read_top_level(Range tokens, TopLevelFacts& facts) {
  constexpr int max_depth = 2 * max_bracket_depth;
  bool starts_declaration = true;
  for (auto index = tokens.begin; index < tokens.end; ++index) {
    const auto& token = tokens_[index];
    auto& node = source_.nodes.emplace_back(make_node(token));
    node.depth = std::min(2 * bracket_depth_ + (starts_declaration ? 0 : 1), max_depth);
    if (!is_code(token.category)) continue;
    const auto rest = std::span(tokens_).subspan(index, tokens.end - index);
    if (const auto count = count_import_tokens(rest); count > 0) {
      facts.imports.push_back({node.bytes.begin, get_token_bytes(rest[count - 1]).end});
    }
    if (token.in_directive) continue;
    if (token.text == "{" || token.text == "(") ++bracket_depth_;
    if ((token.text == "}" || token.text == ")") && bracket_depth_ > 0) --bracket_depth_;
    starts_declaration = token.text == ";" || token.text == "{" || token.text == "}";
  }
}

void COutline::read_function(std::size_t index) {
  auto& nodes = source_.nodes;
  const auto first_node = std::ssize(nodes);
  auto next = outermost_indices_[index];
  std::ranges::merge(collect_unparsed_tokens(spans_[next]), parse_body(spans_[next]),
                     std::back_inserter(nodes), compare_start_offsets);

  const auto find_first_node = [&](std::uint32_t offset) -> std::uint32_t {
    const Node probe{.bytes = {offset, offset}};
    return std::lower_bound(nodes.begin() + first_node, nodes.end(), probe, compare_start_offsets) -
           nodes.begin();
  };
  do {
    auto& function = source_.functions.emplace_back(spans_[next].function);
    function.nodes = {find_first_node(function.bytes.begin), find_first_node(function.bytes.end)};
    ++next;
  } while (next < spans_.size() && spans_[next].function.is_nested);
}

std::vector<Node> COutline::parse_body(const FunctionSpan& span) {
  const auto token_indices = std::span(variants_[span.variant_index].token_indices)
                                 .subspan(span.body.begin, span.body.size());
  const auto start = get_token_bytes(tokens_[token_indices.front()]).begin;
  // Tokens outside the variant stay as spaces, so that byte offsets are preserved.
  std::string body(span.function.bytes.end - start, ' ');
  for (const auto token_index : token_indices) {
    const auto& token = tokens_[token_index];
    token.text.copy(&body[get_token_bytes(token).begin - start], token.text.size());
  }

  const auto& grammar = Grammar::get_instance(*source_.language);
  const auto tree = grammar.parse_text(body);
  const auto root = ts_tree_root_node(tree.get());
  if (ts_node_has_error(root)) source_.status = std::max(source_.status, ParseStatus::macros);
  if (syntax_tree_ != nullptr) append_syntax_tree(root, start, source_.line_offsets, *syntax_tree_);
  std::vector<Node> nodes;
  nodes.reserve(2 * token_indices.size());
  grammar.flatten_tree(root, {.byte_offset = start}, nodes);
  return nodes;
}

/// Nodes for the header, comments, directives and the `#if` branches that `parse_body` omits.
std::vector<Node> COutline::collect_unparsed_tokens(const FunctionSpan& span) const {
  std::vector<Node> nodes;
  auto parsed = variants_[span.variant_index].token_indices.begin() + span.body.begin;
  for (auto token_index = span.tokens.begin; token_index < span.tokens.end; ++token_index) {
    if (token_index == *parsed) {
      ++parsed;
      continue;
    }
    auto node = make_node(tokens_[token_index]);
    if (std::ranges::binary_search(span.parameter_offsets, node.bytes.begin)) {
      node.category = NodeCategory::local;
    }
    nodes.push_back(node);
  }
  return nodes;
}

}  // namespace vulnlore::syntax
