#include "source/syntax/member_names.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "base/words.hpp"

namespace vulnlore::syntax {
namespace {

/// The tokens around an identifier.
struct IdentifierContext {
  std::string_view previous;
  std::string_view next;
  /// The token before the innermost open bracket if that is a `{` that opens no block, else empty.
  std::string_view initializer_prefix;
  /// True between the parameter list and the body, outside brackets.
  bool follows_parameters = false;
  bool is_in_global_statement = false;

  [[nodiscard]] bool starts_element() const {
    return !initializer_prefix.empty() && (previous == "{" || previous == ",");
  }
  [[nodiscard]] bool is_shorthand_element() const {
    return starts_element() && (next == "," || next == "}");
  }
};

struct MemberNameRule {
  std::string_view language_id;
  bool (*is_member_name)(const IdentifierContext&);
};

constexpr std::array<MemberNameRule, 6> member_name_rules = {{
    {"go",
     [](const IdentifierContext& token) { return token.starts_element() && token.next == ":"; }},
    // Macro arguments are plain tokens, so field accesses and keys need a rule too.
    {"rust",
     [](const IdentifierContext& token) {
       return token.previous == "." || token.is_shorthand_element() ||
              (token.starts_element() && token.next == ":");
     }},
    {"csharp",
     [](const IdentifierContext& token) {
       return (token.starts_element() && token.next == "=") ||
              (token.is_shorthand_element() && token.initializer_prefix == "new");
     }},
    {"typescript",
     [](const IdentifierContext& token) {
       static const WordSet property_modifiers("private protected public readonly");
       return property_modifiers.contains(token.previous);
     }},
    {"php",
     [](const IdentifierContext& token) {
       return token.previous == "::" || token.is_in_global_statement;
     }},
    {"cpp",
     [](const IdentifierContext& token) {
       return token.follows_parameters && (token.next == "(" || token.next == "{");
     }},
}};

struct CodeToken {
  const Node* node;
  std::string_view text;
  bool opens_block;
};

std::vector<CodeToken> collect_code_tokens(const ParsedFile& source, const Function& function) {
  std::vector<CodeToken> tokens;
  bool opens_block = false;
  for (const auto& node : source.get_nodes(function)) {
    opens_block |= node.category == NodeCategory::block;
    if (!is_code(node.category)) continue;
    tokens.push_back({&node, source.get_text(node.bytes), opens_block});
    opens_block = false;
  }
  return tokens;
}

}  // namespace

std::uint64_t hash_member_names(const ParsedFile& source, const Function& function) {
  const auto* rule =
      std::ranges::find(member_name_rules, source.language->id, &MemberNameRule::language_id);
  if (rule == member_name_rules.end()) return 0;

  const auto tokens = collect_code_tokens(source, function);
  std::uint64_t hash = 0;
  // The `initializer_prefix` of each open bracket.
  std::vector<std::string_view> prefixes;
  bool is_in_global_statement = false;
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    const auto& [node, text, opens_block] = tokens[i];
    const auto previous = tokens[i - 1].text;
    if (text == "(" || text == "[" || text == "{") {
      prefixes.push_back(text == "{" && !opens_block ? previous : "");
    } else if (text == ")" || text == "]" || text == "}") {
      if (!prefixes.empty()) prefixes.pop_back();
    } else if (text == "global" || text == ";") {
      is_in_global_statement = text == "global";
    } else if (node->category == NodeCategory::name || node->category == NodeCategory::local) {
      const IdentifierContext context{
          .previous = previous,
          .next = tokens[i + 1].text,
          .initializer_prefix = prefixes.empty() ? "" : prefixes.back(),
          .follows_parameters =
              prefixes.empty() && node->bytes.begin >= function.parameter_bytes.end,
          .is_in_global_statement = is_in_global_statement};
      if (rule->is_member_name(context)) hash = hash_bytes(text, hash);
    }
  }
  return hash;
}

}  // namespace vulnlore::syntax
