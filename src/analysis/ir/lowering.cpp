#include "analysis/ir/lowering.hpp"

#include <utility>

#include "analysis/ir/lowerer.hpp"
#include "analysis/ir/template_lowering.hpp"
#include "analysis/ir/text_expression.hpp"

namespace vulnlore::ir {

std::string_view remove_quotes(std::string_view text) {
  constexpr std::string_view quotes = "\"'`";
  const auto first = text.substr(0, 3).find_first_of(quotes);
  if (first == std::string_view::npos) return text.substr(text.starts_with(':') ? 1 : 0);
  text.remove_prefix(first + 1);
  return text.substr(0, text.find_last_not_of(quotes) + 1);
}

std::string_view get_simple_type_name(std::string_view type) {
  type = type.substr(0, type.find_first_of("<[("));
  return type.substr(type.find_last_of("*&:.\\ ") + 1);
}

Lowerer::Lowerer(const syntax::ParsedFile& source, const syntax::SyntaxTree& tree)
    : source_(source),
      family_(source.language->family),
      table_(get_construct_table(*source.language)),
      tree_(tree, source.text, table_) {}

FileIr Lowerer::lower_file() && {
  if (family_ == "c") {
    lower_c_functions();
  } else {
    for (NodeId root = 0; root < tree_.size(); root = tree_.get_node(root).subtree_end) {
      lower_block(root);
    }
  }
  lower_template(source_, builder_);
  auto& file = builder_.file;
  for (auto& binding : file.bindings) {
    const auto last_value = builder_.find_variable(file.get_string(binding.name));
    if (binding.is_exported == 0 && last_value != 0) binding.value = last_value;
  }
  file.procedures[0].end_value = file.values.size();
  file.procedures[0].end_line =
      source_.get_line_number(source_.text.size() - !source_.text.empty());
  return std::move(file);
}

void Lowerer::set_line(NodeId node) {
  if (node != no_node) builder_.line = tree_.get_node(node).line;
}

std::string_view Lowerer::get_name(NodeId node) const {
  return remove_quotes(tree_.get_text(tree_.skip_wrappers(node)));
}

ValueId Lowerer::lower_node(NodeId node) {
  if (node == no_node) return 0;
  auto& file = builder_.file;
  if (depth_ >= max_lowering_depth || file.values.size() >= max_value_count) {
    if (file.truncated_line == 0) file.truncated_line = tree_.get_node(node).line;
    return 0;
  }
  const auto outer_line = builder_.line;
  set_line(node);
  ++depth_;
  const auto value = lower_construct(node);
  --depth_;
  builder_.line = outer_line;
  return value;
}

ValueId Lowerer::lower_children(NodeId node) {
  ValueId value = 0;
  for (const auto child : tree_.get_children(node)) value = lower_node(child);
  return value;
}

ValueId Lowerer::lower_type(NodeId node) {
  // For a Go result list such as `(result *T, err error)`, the first type is used.
  if (family_ == "go" && tree_.get_text(node).starts_with('(')) {
    const auto results = tree_.get_children(node);
    node = results.empty() ? no_node : tree_.find_role(results.front(), 1);
  }
  return lower_type(tree_.get_text(node));
}

ValueId Lowerer::lower_type(std::string_view text) {
  if (text.empty()) return 0;
  const auto [entry, is_new] = types_.try_emplace(text);
  if (is_new) entry->second = lower_type_text(builder_, text);
  return entry->second;
}

std::vector<ValueId> Lowerer::lower_text(std::string_view text) {
  return lower_text_expressions(builder_, text,
                                [&](std::string_view name) { return read_variable(name); });
}

ValueId Lowerer::lower_construct(NodeId node) {
  using enum Construct;
  switch (tree_.get_construct(node)) {
    case group:
    case annotation_list:
      return lower_children(node);
    case block:
      return lower_block(node);
    case statement:
      return lower_statement(node);
    case wrapper:
      return lower_role(node, 0);
    case identifier:
      return read_variable(tree_.get_text(node));
    case self:
      return read_self(tree_.get_text(node));
    case constant:
      return builder_.add_literal(tree_.get_text(node), false);
    case string:
    case text:
      return lower_string(node);
    case heredoc_start:
      return lower_heredoc(node);
    case member:
      return lower_member(node);
    case subscript:
      return lower_subscript(node);
    case call:
      return lower_call(node);
    case method_call:
      return lower_method_call(node);
    case construction:
      return lower_construction(node);
    case intrinsic:
      return lower_intrinsic(node);
    case macro:
      return lower_macro(node);
    case assignment:
      return lower_assignment(node);
    case declarator:
      return lower_declarator(node);
    case binary:
      return lower_binary(node);
    case unary:
      return lower_unary(node);
    case cast:
      return lower_cast(node);
    case conditional:
    case negated_conditional:
      return lower_conditional(node);
    case comprehension:
      return lower_comprehension(node);
    case selection:
      return lower_selection(node);
    case function:
    case lambda:
      return lower_function(node);
    case class_definition:
      return lower_class(node);
    case pair:
    case named_pair:
      return lower_pair(node);
    case shorthand:
      return add_pair(tree_.get_text(node), read_variable(tree_.get_text(node)));
    case aggregate:
      return lower_aggregate(node);
    case export_statement:
      return lower_export(node);
    case declaration:
      lower_declaration(node);
      break;
    case loop:
      builder_.join_optional_branch(builder_.record_branch([&] { return lower_children(node); }));
      break;
    case for_each:
      lower_for_each(node);
      break;
    case case_clause:
      lower_case(node);
      break;
    case handler:
      lower_handler(node);
      break;
    case return_statement:
      lower_return(node);
      break;
    case throw_statement:
      lower_children(node);
      builder_.reachability = Reachability::exited;
      break;
    case jump:
      builder_.reachability = std::max(builder_.reachability, Reachability::jumped);
      break;
    case assertion:
      assume_condition(lower_role(node, 0), true);
      break;
    case base_list:
      add_bases(frames_.back().open_class, node);
      break;
    case annotation:
      lower_annotation(node);
      break;
    case import_statement:
      lower_import(node);
      break;
    case php_tag:
      is_echo_pending_ = tree_.get_text(node) == "<?=";
      break;
    case ignored:
    case heredoc_body:
    case parameter:
    case import_specifier:
      break;
  }
  return 0;
}

FileIr lower_file(const syntax::ParsedFile& source, const syntax::SyntaxTree& tree) {
  return Lowerer(source, tree).lower_file();
}

}  // namespace vulnlore::ir
