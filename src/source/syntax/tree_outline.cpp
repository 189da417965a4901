#include "source/syntax/tree_outline.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "source/syntax/c_lexer.hpp"
#include "source/syntax/component.hpp"
#include "source/syntax/line_joining.hpp"
#include "source/syntax/masking.hpp"

namespace vulnlore::syntax {
namespace {

struct Position {
  std::uint32_t offset;
  TSPoint point;
};

std::uint32_t get_text_size(const ParsedFile& source) { return source.text.size(); }

/// The position of the 0-based `line`, or the end of the text if `line` is past the last line.
Position get_line_start(const ParsedFile& source, std::uint32_t line) {
  const auto& starts = source.line_offsets;
  if (line < starts.size()) return {starts[line], {line, 0}};
  const auto size = get_text_size(source);
  return {size, {static_cast<std::uint32_t>(starts.size() - 1), size - starts.back()}};
}

/// Edits are applied in source order, so the start position is in the coordinates of `after`.
TSInputEdit make_input_edit(const Hunk& hunk, const ParsedFile& before, const ParsedFile& after) {
  const auto start = get_line_start(after, hunk.new_start);
  const auto new_end = get_line_start(after, hunk.get_new_end());
  const auto old_start = get_line_start(before, hunk.old_start);
  const auto old_end = get_line_start(before, hunk.get_old_end());
  return {.start_byte = start.offset,
          .old_end_byte = start.offset + (old_end.offset - old_start.offset),
          .new_end_byte = new_end.offset,
          .start_point = start.point,
          .old_end_point = {start.point.row + (old_end.point.row - old_start.point.row),
                            old_end.point.column},
          .new_end_point = new_end.point};
}

/// The range of the PHP opening tag, which must precede a `body` parsed in isolation; empty for
/// other languages.
Range find_opening_tag(const ParsedFile& source, Range body) {
  const auto text = source.get_text({0, source.language->id == "php" ? body.begin : 0});
  const auto offset = static_cast<std::uint32_t>(std::min(text.find("<?"), text.size()));
  if (offset == text.size()) return {};
  return {offset, offset + (to_lower(text.substr(offset, 5)) == "<?php" ? 5 : 2)};
}

/// Maps the offset of each `{` to the offset of its `}`. Uses the C lexer, which suffices for any
/// language with braces, because tree-sitter's error recovery may tokenize code as string content.
std::map<std::uint32_t, std::uint32_t> match_braces(std::string_view text) {
  std::map<std::uint32_t, std::uint32_t> closers;
  std::vector<std::uint32_t> open_braces;
  for (const auto& token : tokenize_c(text)) {
    const auto offset = static_cast<std::uint32_t>(token.text.data() - text.data());
    if (token.text == "{") open_braces.push_back(offset);
    if (token.text != "}") continue;
    if (open_braces.empty()) return {};
    closers[open_braces.back()] = offset;
    open_braces.pop_back();
  }
  if (!open_braces.empty()) return {};
  return closers;
}

/// Recategorizes the root of `nodes`, a lambda or a Ruby call with a block, as `function`, since
/// the control-flow graph skips lambda bodies.
void promote_callback(std::span<Node> nodes) {
  auto& root = nodes.front();
  if (root.category == NodeCategory::call) {
    for (auto& node : nodes) {
      if (node.depth == root.depth + 1 && node.category == NodeCategory::lambda)
        node.category = NodeCategory::other;
    }
  }
  root.category = NodeCategory::function;
}

std::size_t count_errors(TSNode root) {
  std::size_t error_count = 0;
  TreeCursor cursor(root);
  for (bool has_node = true; has_node;) {
    const auto node = cursor.get_node();
    if (ts_node_is_error(node) || ts_node_is_missing(node)) ++error_count;
    has_node = (ts_node_has_error(node) && cursor.goto_first_child()) || cursor.skip_subtree();
  }
  return error_count;
}

}  // namespace

TreeOutline::TreeOutline(ParsedFile& source, std::uint32_t first_byte) : Outline(source) {
  select_code();
  tree_ = get_grammar().parse_text(code_, {{{first_byte, get_text_size(source)}}});
  repair_tree();
}

TreeOutline::TreeOutline(ParsedFile& source, const TreeOutline& previous,
                         std::span<const Hunk> hunks)
    : Outline(source) {
  select_code();
  Tree edited;
  // Error recovery depends on the reused subtrees, so a repaired tree is not reused.
  if (!previous.is_repaired_) {
    edited.reset(ts_tree_copy(previous.tree_.get()));
    for (const auto& hunk : hunks) {
      const auto edit = make_input_edit(hunk, previous.source_, source);
      ts_tree_edit(edited.get(), &edit);
    }
  }
  tree_ = get_grammar().parse_text(code_, edited.get());
  repair_tree();
}

void TreeOutline::select_code() {
  if (source_.language->markup == nullptr) {
    code_ = source_.text;
    return;
  }
  auto component = split_component(source_.text);
  code_ = std::move(component.script);
  source_.language = component.language;
  is_repaired_ = true;
}

void TreeOutline::repair_tree() {
  is_repaired_ |= has_errors();
  apply_rewrite();
  if (has_errors()) try_fallback_dialect();
  find_outermost_functions();
  if (has_errors()) isolate_errors();
}

void TreeOutline::apply_rewrite() {
  const auto rewrite = source_.language->rewrite;
  if (rewrite == nullptr && !has_errors()) return;
  auto rewritten = code_;
  if (has_errors()) mask_trail_bytes(rewritten);
  if (rewrite != nullptr) rewrite(ts_tree_root_node(tree_.get()), rewritten);
  if (rewritten == code_) return;
  code_ = std::move(rewritten);
  tree_ = get_grammar().parse_text(code_);
  is_repaired_ = true;
}

/// Switches to the fallback dialect if it parses the text with fewer errors.
void TreeOutline::try_fallback_dialect() {
  const auto name = source_.language->fallback_dialect;
  if (name.empty()) return;
  const auto& dialect = *std::ranges::find(get_languages(), name, &Language::dialect);
  auto rewritten = code_;
  dialect.rewrite(ts_tree_root_node(tree_.get()), rewritten);
  auto tree = Grammar::get_instance(dialect).parse_text(rewritten);
  if (count_errors(ts_tree_root_node(tree.get())) >= count_errors(ts_tree_root_node(tree_.get())))
    return;
  source_.language = &dialect;
  code_ = std::move(rewritten);
  tree_ = std::move(tree);
}

/// Syntax that the grammar does not support can end a function early and hide the following
/// functions. Such a body is replaced with spaces, the file is reparsed, and `read_function` parses
/// the body in isolation.
void TreeOutline::isolate_errors() {
  constexpr int max_rounds = 8;
  if (source_.language->is_indentation_sensitive) {
    tree_ = get_grammar().parse_text(join_bracketed_lines(code_));
    find_outermost_functions();
    if (has_errors()) source_.status = ParseStatus::syntax_errors;
    return;
  }
  source_.status = ParseStatus::syntax_errors;
  const auto closers = match_braces(code_);
  auto masked_text = code_;
  for (int round = 0; round < max_rounds; ++round) {
    const auto previous_masked_count = masked_bodies_.size();
    for (const auto& function : outermost_) {
      const auto body = function.body;
      const auto closer = closers.find(body.begin);
      if (closer == closers.end() || closer->second + 1 == body.end) continue;
      std::fill(&masked_text[body.begin + 1], &masked_text[closer->second], ' ');
      masked_bodies_.insert(body.begin);
    }
    if (masked_bodies_.size() == previous_masked_count) return;
    tree_ = get_grammar().parse_text(masked_text);
    find_outermost_functions();
  }
}

void TreeOutline::find_outermost_functions() {
  extents_.clear();
  outermost_.clear();
  containers_.clear();
  const auto& grammar = get_grammar();
  const auto definitions = get_definitions();
  ScopeStack scopes;
  TreeCursor cursor(ts_tree_root_node(tree_.get()));
  for (bool has_node = true; has_node;) {
    const auto node = cursor.get_node();
    const auto category = grammar.get_category(node);
    const auto definition =
        category == NodeCategory::decorated ? find_field(node, "definition") : node;
    auto info = definitions.classify_node(definition, true);
    if (info.is_function) {
      extents_.push_back({definitions.get_start_offset(node), get_node_bytes(node).end});
      outermost_.push_back(
          {node, get_field_bytes(definition, "body"), scopes.get_scope_at(extents_.back().begin)});
      has_node = cursor.skip_subtree();
      continue;
    }
    // An anonymous wrapper adds no name but counts toward `max_scope_depth`.
    if (category == NodeCategory::container || category == NodeCategory::function) {
      scopes.push_scope(info.name, get_node_bytes(node));
      if (category == NodeCategory::container && !get_field_bytes(node, "body").empty()) {
        containers_.push_back({std::move(info.name), get_node_bytes(node)});
      }
    }
    has_node = (!is_token(category) && cursor.goto_first_child()) || cursor.skip_subtree();
  }
}

TopLevelFacts TreeOutline::read_file() {
  TopLevelFacts facts{.containers = std::move(containers_)};
  const auto& grammar = get_grammar();
  const auto is_import = source_.language->is_import;
  std::size_t next_index = 0;
  const auto visit_node = [&](TSNode node, std::uint16_t depth) {
    if (next_index < outermost_.size() && node.id == outermost_[next_index].node.id) {
      read_function_at_depth(next_index++, depth);
      return true;
    }
    auto bytes = get_node_bytes(node);
    if (grammar.is_import_kind(node) || (is_import != nullptr && is_import(node, source_.text))) {
      if (const auto body = get_field_bytes(node, "body"); !body.empty())
        bytes.end = body.begin + 1;
      facts.imports.push_back(bytes);
    }
    // PHP's inline HTML is one `text` token; it is split into lines so that pieces can be cut.
    if (!has_kind(node, "text")) return false;
    for (const auto line : split_nonblank_lines(source_, bytes)) {
      source_.nodes.push_back({line, ts_node_symbol(node), depth, NodeCategory::string});
    }
    return true;
  };
  grammar.flatten_tree(ts_tree_root_node(tree_.get()), {.visit_node = visit_node}, source_.nodes);
  return facts;
}

void TreeOutline::finish_reading() {
  if (syntax_tree_ != nullptr) {
    append_syntax_tree(ts_tree_root_node(tree_.get()), 0, source_.line_offsets, *syntax_tree_);
  }
  if (is_repaired_) restore_masked_tokens(source_, code_);
}

void TreeOutline::read_function_at_depth(std::size_t index, std::uint16_t depth) {
  const auto& [node, body, scope] = outermost_[index];
  const auto& grammar = get_grammar();
  auto& nodes = source_.nodes;
  const auto outer = source_.functions.size();
  NestingState state{ScopeStack(scope), ScopeStack(scope)};
  add_functions(grammar.flatten_tree(node, {.depth = depth}, nodes), state);
  if (!masked_bodies_.contains(body.begin)) return;

  while (nodes.back().bytes.begin >= body.begin) nodes.pop_back();
  const auto tree = grammar.parse_text(code_, {{find_opening_tag(source_, body), body}});
  const auto first = nodes.size();
  add_functions(grammar.flatten_tree(ts_tree_root_node(tree.get()), {.depth = ++depth}, nodes),
                state);
  // The opening tag is not part of the function, so its nodes get empty ranges.
  for (auto i = first; i < nodes.size() && nodes[i].bytes.begin < body.begin; ++i) {
    nodes[i].bytes = {body.begin, std::max(body.begin, nodes[i].bytes.end)};
  }
  source_.functions[outer].nodes.end = nodes.size();
}

void TreeOutline::add_functions(std::span<const Definition> definitions, NestingState& state) {
  const auto classifier = get_definitions();
  auto& open_functions = state.open_functions;
  for (const auto& definition : definitions) {
    const auto bytes = get_node_bytes(definition.node);
    while (open_functions.size() > 1 && open_functions.back().end <= bytes.begin)
      open_functions.pop_back();
    const auto info = classifier.classify_node(
        definition.node, open_functions.empty() || open_functions.back().is_wrapper);
    if (info.is_function) {
      auto& scopes = info.is_handler ? state.handler_scopes : state.scopes;
      auto& function = source_.functions.emplace_back(make_function(definition));
      function.name = info.name.empty() ? anonymous_name : std::string_view(info.name);
      function.scope =
          qualify_name(scopes.get_scope_at(bytes.begin), classifier.get_receiver(definition.node));
      function.is_nested = !open_functions.empty();
      function.is_handler = info.is_handler;
      open_functions.push_back({bytes.end, info.is_wrapper});
      if (open_functions.size() > max_scope_depth) throw FileSkipped::make_depth_error();
      promote_callback(std::span(source_.nodes)
                           .subspan(definition.index, function.nodes.end - definition.index));
    }
    if (info.name.empty()) continue;
    state.handler_scopes.push_scope(info.name, bytes);
    if (!info.is_handler) state.scopes.push_scope(info.name, bytes);
  }
}

Function TreeOutline::make_function(const Definition& definition) const {
  const auto& nodes = source_.nodes;
  const auto depth = nodes[definition.index].depth;
  Range range{definition.index, definition.index + 1};
  while (range.end < nodes.size() && nodes[range.end].depth > depth) ++range.end;
  // Trailing comments may be children of a block, but are not part of the function.
  const auto can_end_function = [](NodeCategory category) {
    return is_token(category) && category != NodeCategory::comment;
  };
  while (range.size() > 1 && !can_end_function(nodes[range.end - 1].category)) --range.end;

  if (nodes[definition.parent].category == NodeCategory::decorated) range.begin = definition.parent;
  const auto start =
      std::min(nodes[range.begin].bytes.begin, get_definitions().get_start_offset(definition.node));
  return {.bytes = {start, nodes[range.end - 1].bytes.end},
          .parameter_bytes = get_field_bytes(definition.node, "parameters"),
          .nodes = range};
}

}  // namespace vulnlore::syntax
