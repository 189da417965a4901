#pragma once

// The state of lowering one file. Its functions are defined in lower_*.cpp, by topic.

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "analysis/ir/builder.hpp"
#include "analysis/ir/tree_view.hpp"
#include "source/syntax/parsed_file.hpp"

namespace vulnlore::ir {

/// Removes the quotes and prefixes of a string literal, or the colon of a symbol.
std::string_view remove_quotes(std::string_view text);
/// Returns the unqualified name in a type such as `*a.List<T>`.
std::string_view get_simple_type_name(std::string_view type);

class Lowerer {
 public:
  Lowerer(const syntax::ParsedFile& source, const syntax::SyntaxTree& tree);

  FileIr lower_file() &&;

 private:
  /// A procedure that is being lowered.
  struct Frame {
    ValueId self = 0;
    /// Variables with a lower `ValueId` are not visible in the procedure.
    ValueId first_visible_value = 0;
    /// Slots that the procedure declares; they shadow captured variables.
    std::unordered_set<Slot> locals;
    /// Class whose body directly contains the current node.
    std::uint32_t open_class = no_index;
    /// Innermost enclosing class.
    std::uint32_t class_index = no_index;
  };

  struct Selection {
    ValueId subject = 0;
    std::vector<Branch> branches;
    bool has_default = false;
  };

  struct Callee {
    ValueId receiver = 0;
    std::string_view name;
    bool is_direct = false;
    std::uint32_t line = 0;
  };

  // lowering.cpp
  ValueId lower_node(NodeId node);
  ValueId lower_construct(NodeId node);
  ValueId lower_role(NodeId node, std::size_t role) {
    return lower_node(tree_.find_role(node, role));
  }
  ValueId lower_children(NodeId node);
  ValueId lower_type(NodeId node);
  ValueId lower_type(std::string_view text);
  std::vector<ValueId> lower_text(std::string_view text);
  void set_line(NodeId node);
  [[nodiscard]] const Value& get_value(ValueId id) const { return builder_.file.values[id]; }
  [[nodiscard]] std::string_view get_name(NodeId node) const;
  StringId intern_string(std::string_view text) { return builder_.intern_string(text); }

  // lower_expressions.cpp
  ValueId read_variable(std::string_view name);
  ValueId read_self(std::string_view keyword);
  [[nodiscard]] ValueId find_visible_variable(std::string_view name) const;
  [[nodiscard]] bool is_implicit_field(std::string_view name) const;
  ValueId lower_string(NodeId node);
  ValueId lower_heredoc(NodeId node);
  ValueId lower_member(NodeId node);
  ValueId lower_subscript(NodeId node);
  ValueId lower_binary(NodeId node);
  ValueId apply_operator(std::string_view name, ValueId left, ValueId right);
  ValueId lower_unary(NodeId node);
  ValueId lower_cast(NodeId node);
  ValueId lower_pair(NodeId node);
  ValueId add_pair(std::string_view key, ValueId value);
  ValueId lower_aggregate(NodeId node);

  // lower_calls.cpp
  Callee lower_callee(NodeId node);
  ValueId lower_call(NodeId node);
  ValueId lower_method_call(NodeId node);
  ValueId lower_construction(NodeId node);
  ValueId lower_intrinsic(NodeId node);
  ValueId lower_macro(NodeId node);
  void lower_arguments(NodeId arguments, std::vector<ValueId>& operands);
  ValueId finish_call(NodeId node, const Callee& callee, NodeId arguments, NodeId block = no_node);
  ValueId add_call(const Callee& callee, std::span<const ValueId> operands, bool is_statement);
  void add_argument_outputs(ValueId call, NodeId arguments);
  void add_receiver_outputs(ValueId call);
  void add_output(ValueId variable, ValueId call, std::size_t position);

  // lower_assignments.cpp
  ValueId lower_assignment(NodeId node);
  void lower_declaration(NodeId node);
  ValueId lower_declarator(NodeId node, NodeId outer_type = no_node);
  ValueId lower_initializer(NodeId node, NodeId type);
  void assign_target(NodeId target, ValueId value, ValueId type, bool is_declaration);
  void assign_elements(NodeId target, ValueId value, bool is_declaration);
  void assign_variable(std::string_view name, ValueId value, ValueId type, bool is_declaration);
  void assign_member(ValueId object, std::string_view name, ValueId value);
  void name_lambda(ValueId value, std::string_view name);

  // lower_statements.cpp
  ValueId lower_block(NodeId node);
  ValueId lower_statement(NodeId node);
  ValueId lower_unused_expression(NodeId node);
  [[nodiscard]] bool is_statement_node(NodeId node) const {
    return !statement_nodes_.empty() && statement_nodes_.back() == node;
  }
  void assume_condition(ValueId condition, bool result);
  ValueId lower_conditional(NodeId node, std::span<const NodeId> outer_alternatives = {});
  ValueId lower_logical_operator(std::string_view name, ValueId left, NodeId right);
  void lower_for_each(NodeId node);
  ValueId lower_comprehension(NodeId node);
  ValueId lower_selection(NodeId node);
  void lower_case(NodeId node);
  void lower_handler(NodeId node);
  void lower_return(NodeId node);
  void add_exit(ValueId value, std::uint32_t index = 0);

  // lower_functions.cpp
  ValueId lower_function(NodeId node);
  void lower_c_functions();
  void declare_c_parameters(std::string_view parameter_list);
  std::uint32_t begin_procedure(Procedure procedure, bool is_lambda);
  ValueId end_procedure(std::uint32_t index, Branch body, bool is_lambda);
  ValueId lower_function_body(NodeId node, NodeId body);
  void add_parameter_exits();
  void lower_parameters(NodeId list);
  void lower_parameter(NodeId node);
  void declare_parameter(NodeId node, NodeId target, Parameter parameter, ValueId type);
  [[nodiscard]] bool is_public_function(std::string_view name, std::string_view modifiers) const;

  // lower_classes.cpp
  ValueId lower_class(NodeId node);
  void lower_class_body(std::uint32_t index, NodeId body);
  void add_bases(std::uint32_t index, NodeId list);
  bool apply_class_directive(std::string_view name, NodeId arguments);
  std::uint32_t find_or_add_class(std::string_view name);
  void add_field(std::uint32_t class_index, std::string_view name, ValueId type, ValueId value);
  void lower_annotation(NodeId node);
  std::vector<ValueId> take_annotations(NodeId node);

  // lower_modules.cpp
  void lower_import(NodeId node);
  void lower_javascript_import(NodeId node);
  void lower_python_import(NodeId node);
  void lower_use_declaration(std::string_view text);
  ValueId lower_export(NodeId node);
  void export_specifiers(NodeId node, std::string_view module);
  void bind_name(std::string_view name, ValueId value);
  void export_name(std::string_view name, ValueId value);
  Binding& find_or_add_binding(std::string_view name);

  const syntax::ParsedFile& source_;
  std::string_view family_;
  const ConstructTable& table_;
  const LanguageTraits& traits_ = table_.traits;
  TreeView tree_;
  Builder builder_;
  std::vector<Frame> frames_ = {Frame{}};
  std::vector<Selection> selections_;
  std::vector<ValueId> pending_annotations_;
  std::unordered_map<std::string_view, ValueId> types_;
  std::unordered_map<StringId, std::uint32_t> class_indices_;
  std::unordered_map<StringId, std::uint32_t> binding_indices_;
  /// Index into `Class::members` by the sum of the class index and the field name's hash.
  std::unordered_map<std::uint64_t, std::uint32_t> field_indices_;
  /// For each enclosing statement, the expression whose result is unused.
  std::vector<NodeId> statement_nodes_;
  NodeId last_heredoc_ = 0;
  int depth_ = 0;
  /// True between PHP's `<?=` and the expression that it outputs.
  bool is_echo_pending_ = false;
  /// True after Ruby's `private` or `protected` in a class body.
  bool is_private_section_ = false;
  /// True while lowering the declaration of a JavaScript `export`.
  bool is_exporting_ = false;
};

}  // namespace vulnlore::ir
