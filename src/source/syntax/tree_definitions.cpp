#include "source/syntax/tree_definitions.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "base/words.hpp"
#include "source/syntax/handlers.hpp"
#include "source/syntax/limits.hpp"

namespace vulnlore::syntax {
namespace {

/// A wrapper with more lines is not listed as a function; its statements are top-level units.
constexpr std::ptrdiff_t max_wrapper_lines = 300;

/// True for a node that has the value of its first named child: `(f)`, `f satisfies T`, `f!`.
bool is_transparent(TSNode node) {
  static const WordSet kinds(
      "parenthesized_expression satisfies_expression as_expression non_null_expression");
  return !ts_node_is_null(node) && kinds.contains(ts_node_type(node));
}

}  // namespace

DefinitionInfo TreeDefinitions::classify_node(TSNode node, bool lists_anonymous) const {
  const auto make_handler = [](std::string name) {
    const bool is_handler = !name.empty();
    return DefinitionInfo{
        .name = std::move(name), .is_function = is_handler, .is_handler = is_handler};
  };
  if (ts_node_is_null(node)) return {};
  switch (grammar_.get_category(node)) {
    case NodeCategory::function:
      return classify_function(node, lists_anonymous);
    case NodeCategory::container:
      return {.name = get_name(node)};
    case NodeCategory::lambda:
      return make_handler(
          grammar_.has_block_callbacks() ? "" : find_handler_name(grammar_, node, text_));
    case NodeCategory::call:
      if (!grammar_.has_block_callbacks() || get_field_text(node, "block").empty()) return {};
      if (auto name = find_defined_method_name(node, text_); !name.empty()) {
        return {.name = std::move(name), .is_function = true};
      }
      return make_handler(find_block_handler_name(node, text_));
    default:
      return {};
  }
}

DefinitionInfo TreeDefinitions::classify_function(TSNode node, bool lists_anonymous) const {
  DefinitionInfo info{.name = get_name(node)};
  const auto text = get_node_text(node, text_);
  // An empty Ruby method has no `body` field.
  if (get_field_text(node, "body").empty() && !text.ends_with("end")) return info;
  if (info.name.empty()) {
    info.name = find_handler_name(grammar_, node, text_);
    info.is_handler = !info.name.empty();
  }
  info.is_function = !info.name.empty() || lists_anonymous;
  if (info.name.empty() && lists_anonymous && contains_named_function(node)) {
    const auto body = find_field(node, "body");
    info.is_wrapper = true;
    info.is_function =
        grammar_.get_category(body) == NodeCategory::block &&
        std::ranges::count(text, '\n') < max_wrapper_lines &&
        std::ranges::any_of(
            list_children(body), [&](TSNode child) { return is_own_statement(child); });
  }
  return info;
}

std::string TreeDefinitions::get_name(TSNode node) const {
  if (const auto name = get_field_bytes(node, "name"); !name.empty()) {
    const bool is_destructor = name.begin > 0 && text_[name.begin - 1] == '~';
    return std::string(is_destructor ? "~" : "")
        .append(get_field_text(node, "name").substr(0, max_name_bytes));
  }
  // PHP's properties and their hooks have no `name` field.
  if (has_kind(node, "property_hook") || has_kind(node, "property_declaration")) {
    for (const auto child : list_children(node)) {
      if (has_kind(child, "name"))
        return std::string(get_node_text(child, text_).substr(0, max_name_bytes));
      if (has_kind(child, "property_element")) return get_name(child).erase(0, 1);
    }
  }
  const auto type = get_field_text(node, "type").substr(0, max_name_bytes);
  if (grammar_.get_category(node) == NodeCategory::container) {
    return std::string(type.substr(0, type.find('<')));
  }
  if (auto symbol = get_field_bytes(node, "operator"); !symbol.empty()) {
    // The `=` of a compound assignment operator is masked for the grammar.
    if (text_.substr(symbol.end).starts_with('=')) ++symbol.end;
    return std::string("operator").append(text_.substr(symbol.begin, symbol.size()));
  }
  return type.empty() ? std::string(get_binding_name(node)) : std::string("operator ").append(type);
}

std::string_view TreeDefinitions::get_receiver(TSNode node) const {
  if (grammar_.get_category(node) != NodeCategory::function) return "";
  auto receiver = get_field_text(node, "receiver");
  receiver = trim_whitespace(receiver.substr(0, receiver.find_first_of("[)")));
  return receiver.substr(receiver.find_last_of("(* ") + 1);
}

std::uint32_t TreeDefinitions::get_start_offset(TSNode node) const {
  auto start = get_node_bytes(node).begin;
  if (!grammar_.has_category(NodeCategory::annotation)) return start;
  while (!ts_node_is_null(node = ts_node_prev_sibling(node))) {
    const auto category = grammar_.get_category(node);
    if (category == NodeCategory::annotation) start = get_node_bytes(node).begin;
    if (category != NodeCategory::annotation && category != NodeCategory::comment) break;
  }
  return start;
}

std::string_view TreeDefinitions::get_field_text(TSNode node, std::string_view field) const {
  const auto bytes = get_field_bytes(node, field);
  return text_.substr(bytes.begin, bytes.size());
}

/// Returns `b` for `a.b = function` and `"b": function`.
std::string_view TreeDefinitions::get_binding_name(TSNode node) const {
  if (!grammar_.has_category(NodeCategory::binding)) return "";
  constexpr int max_wrapper_count = 8;
  auto parent = ts_node_parent(node);
  for (int step = 0; step < max_wrapper_count && is_transparent(parent); ++step) {
    parent = ts_node_parent(parent);
  }
  if (ts_node_is_null(parent) || grammar_.get_category(parent) != NodeCategory::binding) return "";
  for (const auto* field : {"name", "key", "property", "left"}) {
    auto target = get_field_text(parent, field);
    if (target.empty()) continue;
    target = target.substr(0, target.find_last_not_of("]'\"") + 1);
    target = target.substr(target.find_last_of(".['\"") + 1);
    // In `module.exports = function`, `exports` is not a function name.
    return target == "exports" ? "" : target.substr(0, max_name_bytes);
  }
  return "";
}

/// True for a function with a name, and for a binding whose value is a function. Bindings are
/// checked from the parent, since `ts_node_parent` takes time linear in the depth.
bool TreeDefinitions::is_named_definition(TSNode node) const {
  const auto category = grammar_.get_category(node);
  if (category == NodeCategory::function) return !get_field_text(node, "name").empty();
  if (category != NodeCategory::binding) return false;
  auto value = ts_node_child(node, ts_node_child_count(node) - 1);
  while (is_transparent(value)) value = ts_node_named_child(value, 0);
  return !ts_node_is_null(value) && grammar_.get_category(value) == NodeCategory::function;
}

bool TreeDefinitions::contains_named_function(TSNode node) const {
  for (TreeCursor cursor(node); cursor.goto_first_child() || cursor.skip_subtree();) {
    if (is_named_definition(cursor.get_node())) return true;
  }
  return false;
}

/// True if `statement` is not only a function definition, a directive or `return name`.
bool TreeDefinitions::is_own_statement(TSNode statement) const {
  const auto statement_category = grammar_.get_category(statement);
  if (!is_statement(statement_category)) return false;
  bool has_definition = false;
  bool has_name = false;
  TreeCursor cursor(statement);
  for (bool has_node = true; has_node;) {
    const auto node = cursor.get_node();
    const auto category = grammar_.get_category(node);
    if (category == NodeCategory::call) return true;
    const bool is_definition = is_named_definition(node);
    has_definition |= is_definition;
    has_name |= is_identifier(category);
    has_node = (!is_definition && cursor.goto_first_child()) || cursor.skip_subtree();
  }
  return has_name && !has_definition && statement_category != NodeCategory::exit;
}

}  // namespace vulnlore::syntax
