#include <algorithm>
#include <array>
#include <ranges>

#include "analysis/ir/lowerer.hpp"
#include "base/text.hpp"

namespace vulnlore::ir {
namespace {

bool is_identifier_character(char character) {
  return is_letter(character) || is_digit(character) || character == '_';
}

}  // namespace

bool Lowerer::is_public_function(std::string_view name, std::string_view modifiers) const {
  if (family_ == "go") return !name.empty() && is_upper(name.front());
  if (family_ == "python") return !name.starts_with('_') || name.ends_with("__");
  if (family_ == "ruby") return !is_private_section_;
  if (family_ == "rust") return modifiers.starts_with("pub ");
  if (family_ == "c") return !modifiers.contains("static");
  if (traits_.has_implicit_fields) {
    return modifiers.contains("public") || modifiers.contains("default ");
  }
  return !modifiers.contains("private ") && !modifiers.contains("protected ") &&
         !name.starts_with('#');
}

std::uint32_t Lowerer::begin_procedure(Procedure procedure, bool is_lambda) {
  auto& file = builder_.file;
  procedure.parent = builder_.procedure;
  procedure.first_value = file.values.size();
  const auto& outer = frames_.back();
  const bool is_method = procedure.class_index != no_index;
  Frame frame{.self = is_lambda && !is_method ? outer.self : 0,
              .first_visible_value = traits_.has_isolated_functions && !is_lambda
                                         ? procedure.first_value
                                         : outer.first_visible_value,
              .class_index = is_method ? procedure.class_index : outer.class_index};
  frames_.push_back(std::move(frame));
  builder_.procedure = file.procedures.size();
  file.procedures.push_back(std::move(procedure));
  if (is_method) {
    const auto self = read_self("this");
    file.procedures.back().self = self;
  }
  return builder_.procedure;
}

ValueId Lowerer::end_procedure(std::uint32_t index, Branch body, bool is_lambda) {
  auto& procedure = builder_.file.procedures[index];
  procedure.end_value = builder_.file.values.size();
  builder_.procedure = procedure.parent;
  builder_.line = procedure.start_line;
  const auto name = procedure.name;
  // A lambda may run before the code that follows it, and assign the variables that it captures.
  if (is_lambda) {
    std::erase_if(body.assignments, [&](const auto& assignment) {
      const auto outer = builder_.find_slot(assignment.first);
      return outer == 0 || frames_.back().locals.contains(assignment.first);
    });
    body.reachability = Reachability::live;
    builder_.join_optional_branch(std::move(body));
  }
  frames_.pop_back();
  return builder_.add_value({.opcode = Opcode::function, .name = name, .index = index});
}

ValueId Lowerer::lower_function(NodeId node) {
  const bool is_lambda = tree_.get_construct(node) == Construct::lambda;
  const auto name_node = tree_.find_role(node, 0);
  const auto name = get_name(name_node);
  const auto modifiers = name_node == no_node ? "" : tree_.get_prefix(node, name_node);
  const auto receiver = tree_.find_role(node, 4);
  const auto receivers = family_ == "go" ? tree_.get_children(receiver) : std::vector<NodeId>();
  auto body = tree_.find_role(node, 2);
  if (tree_.get_construct(body) == Construct::lambda && family_ == "ruby") {
    body = tree_.find_role(body, 2);
  }
  const bool was_exporting = std::exchange(is_exporting_, false);
  Procedure procedure{
      .name = intern_string(name),
      .class_index = is_lambda ? no_index : frames_.back().open_class,
      .start_line = tree_.get_node(node).line,
      .end_line = source_.get_line_number(std::max(tree_.get_node(node).end, 1U) - 1),
      .return_type = lower_type(tree_.find_role(node, 3)),
      .is_public = !is_lambda && is_public_function(name, modifiers),
      .is_static = modifiers.contains("static ") || (family_ == "ruby" && receiver != no_node),
      .has_body = body != no_node || family_ == "ruby"};
  procedure.annotations = take_annotations(node);
  for (const auto annotation : procedure.annotations) {
    procedure.start_line = std::min(procedure.start_line, get_value(annotation).line);
    procedure.is_static |= builder_.file.get_name(annotation) == "staticmethod";
  }
  if (!receivers.empty()) {
    procedure.class_index =
        find_or_add_class(get_simple_type_name(get_name(tree_.find_role(receivers[0], 1))));
  }
  const auto class_index = procedure.class_index;
  procedure.is_constructor =
      class_index != no_index &&
      (name == traits_.constructor_name ||
       (family_ != "go" && procedure.name == builder_.file.classes[class_index].name));
  const auto index = begin_procedure(std::move(procedure), is_lambda);
  auto branch = builder_.record_branch([&] {
    if (!receivers.empty()) {
      builder_.bind_variable(get_name(tree_.find_role(receivers[0], 0)), frames_.back().self);
    }
    return lower_function_body(node, body);
  });
  const auto value = end_procedure(index, std::move(branch), is_lambda);
  is_exporting_ = was_exporting;
  const bool is_free_function = !is_lambda && class_index == no_index && family_ != "ruby";
  // A method of a JavaScript object literal binds no name.
  if (is_free_function && (family_ != "javascript" || modifiers.contains("function"))) {
    bind_name(name, value);
  }
  return value;
}

ValueId Lowerer::lower_function_body(NodeId node, NodeId body) {
  lower_parameters(tree_.find_role(node, 1));
  const auto result = lower_node(body);
  const bool is_block = tree_.get_construct(body) == Construct::block;
  if (builder_.reachability == Reachability::exited) return 0;
  if (traits_.has_implicit_return || !is_block) {
    const auto statements = tree_.get_children(body);
    set_line(is_block && !statements.empty() ? statements.back() : body);
    add_exit(result);
  }
  add_parameter_exits();
  return 0;
}

void Lowerer::add_parameter_exits() {
  constexpr std::size_t max_parameter_count = 16;
  const auto& parameters = builder_.file.procedures[builder_.procedure].parameters;
  for (std::uint32_t index = 0; index < std::min(parameters.size(), max_parameter_count); ++index) {
    const auto current = builder_.find_current_version(parameters[index].value);
    if (current != parameters[index].value && get_value(current).opcode != Opcode::check) {
      add_exit(current, index + 1);
    }
  }
}

void Lowerer::lower_parameters(NodeId list) {
  if (tree_.get_construct(list) == Construct::identifier) return lower_parameter(list);
  auto parameters = tree_.get_children(list);
  // A C++ lambda has its list inside a declarator.
  if (family_ == "c" && !parameters.empty()) parameters = tree_.get_children(parameters.front());
  const auto& procedure = builder_.file.procedures[builder_.procedure];
  if (family_ == "python" && procedure.self != 0 && !procedure.is_static && !parameters.empty()) {
    const auto name = tree_.get_text(parameters.front());
    builder_.bind_variable(name.substr(0, name.find(':')), procedure.self);
    parameters.erase(parameters.begin());
  }
  for (const auto parameter : parameters) lower_parameter(parameter);
}

void Lowerer::lower_parameter(NodeId node) {
  const auto construct = tree_.get_construct(node);
  if (construct == Construct::self) return;
  if (construct == Construct::annotation_list) return static_cast<void>(lower_node(node));
  set_line(node);
  const auto text = tree_.get_text(node);
  Parameter parameter{.annotations = take_annotations(node)};
  if (construct != Construct::parameter) {
    const bool has_default = construct == Construct::assignment;
    if (has_default) parameter.default_value = lower_role(node, 1);
    parameter.is_variadic = text.starts_with('*') || text.starts_with("...");
    return declare_parameter(node, has_default ? tree_.find_role(node, 0) : node, parameter, 0);
  }
  auto type_text = tree_.get_text(tree_.find_role(node, 1));
  if (constexpr std::string_view annotated = "Annotated["; type_text.starts_with(annotated)) {
    type_text.remove_prefix(annotated.size());
    for (const auto metadata : lower_text(type_text) | std::views::drop(1)) {
      parameter.annotations.push_back(metadata);
    }
  }
  const auto type = lower_type(type_text);
  parameter.default_value = lower_role(node, 2);
  parameter.is_variadic =
      text.starts_with('*') || text.substr(0, text.find_first_of("={")).contains("...");
  auto targets = tree_.get_field_siblings(node, tree_.find_role(node, 0));
  if (targets.empty()) targets.push_back(no_node);
  for (const auto target : targets) declare_parameter(node, target, parameter, type);
}

void Lowerer::declare_parameter(NodeId node, NodeId target, Parameter parameter, ValueId type) {
  if (tree_.get_construct(target) == Construct::declarator) target = tree_.find_role(target, 0);
  target = tree_.skip_wrappers(target);
  const bool is_named = tree_.get_construct(target) == Construct::identifier;
  const auto name = is_named ? tree_.get_text(target) : "";
  const auto index = builder_.file.procedures[builder_.procedure].parameters.size();
  const auto value = builder_.add_value({.opcode = Opcode::parameter,
                                         .name = intern_string(name),
                                         .type = type,
                                         .index = static_cast<std::uint32_t>(index)});
  parameter.value = value;
  auto& procedure = builder_.file.procedures[builder_.procedure];
  procedure.parameters.push_back(std::move(parameter));
  if (!is_named) return assign_target(target, value, 0, true);
  frames_.back().locals.insert(hash_name(name));
  builder_.bind_variable(name, value);
  // PHP and TypeScript constructors declare a field by giving its parameter a modifier.
  const auto modifiers = tree_.get_prefix(node, target);
  if (procedure.is_constructor &&
      std::ranges::any_of(std::array{"private ", "protected ", "public ", "readonly "},
                          [&](const char* modifier) { return modifiers.contains(modifier); })) {
    assign_member(frames_.back().self, name, value);
  }
}

/// C and C++ have a syntax tree for each function body, and the headers only as text.
void Lowerer::lower_c_functions() {
  NodeId root = 0;
  for (const auto& function : source_.functions) {
    while (root < tree_.size() && tree_.get_node(root).end <= function.bytes.begin) {
      root = tree_.get_node(root).subtree_end;
    }
    if (function.is_nested || root == tree_.size()) continue;
    if (tree_.get_node(root).begin >= function.bytes.end) continue;
    builder_.line = function.start_line;
    const auto modifiers = tree_.get_text(function.bytes.begin, function.parameter_bytes.begin);
    const auto class_name = get_simple_type_name(function.scope);
    const auto index = begin_procedure(
        {.name = intern_string(function.name),
         .class_index = class_name.empty() ? no_index : find_or_add_class(class_name),
         .start_line = function.start_line,
         .end_line = function.end_line,
         .is_public = is_public_function(function.name, modifiers),
         .is_constructor = class_name == function.name},
        false);
    auto body = builder_.record_branch([&] {
      declare_c_parameters(source_.get_text(function.parameter_bytes));
      lower_node(root);
      add_parameter_exits();
      return ValueId{0};
    });
    const auto value = end_procedure(index, std::move(body), false);
    if (class_name.empty()) bind_name(function.name, value);
  }
}

void Lowerer::declare_c_parameters(std::string_view parameter_list) {
  int depth = 0;
  std::size_t begin = 1;
  for (std::size_t offset = 0; offset < parameter_list.size(); ++offset) {
    const char character = parameter_list[offset];
    depth += static_cast<int>(character == '(' || character == '<') -
             static_cast<int>(character == ')' || character == '>');
    if ((character != ',' || depth != 1) && offset + 1 != parameter_list.size()) continue;
    auto text = parameter_list.substr(begin, offset - std::min(begin, offset));
    begin = offset + 1;
    text = trim_whitespace(text.substr(0, text.find_first_of("=[)")));
    if (text.empty() || text == "void") continue;
    const auto name_size =
        std::ranges::find_if_not(text | std::views::reverse, is_identifier_character) -
        text.rbegin();
    const auto name = text.substr(text.size() - name_size);
    const auto type = lower_type(text.substr(0, text.size() - name_size));
    auto& parameters = builder_.file.procedures[builder_.procedure].parameters;
    const auto value = builder_.add_value({.opcode = Opcode::parameter,
                                           .name = intern_string(name),
                                           .type = type,
                                           .index = static_cast<std::uint32_t>(parameters.size())});
    parameters.push_back({.value = value, .is_variadic = text == "..."});
    builder_.bind_variable(name, value);
  }
}

}  // namespace vulnlore::ir
