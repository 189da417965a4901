#include "analysis/entry_points/program_view.hpp"

#include <algorithm>

namespace vulnlore::entry_points {

using ir::Opcode;

const rules::EntryPointRules& ProgramView::get_rules(std::uint32_t file) const {
  return rule_set_.get_entry_point_rules(program.get_files()[file].family);
}

std::string_view ProgramView::get_name(ValueRef value) const {
  return program.get_ir(value.file).get_name(value.index);
}

std::string_view ProgramView::get_name(ProcedureRef procedure) const {
  return program.get_ir(procedure.file).get_string(program.get_procedure(procedure).name);
}

std::string_view ProgramView::get_name(ClassRef type) const {
  return program.get_ir(type.file).get_string(program.get_class(type).name);
}

ValueRef ProgramView::get_operand(ValueRef value, std::size_t position) const {
  const auto& file = program.get_ir(value.file);
  return {value.file, file.get_first_version(file.get_operand(value.index, position))};
}

std::vector<ValueRef> ProgramView::get_children(ValueRef value) const {
  const auto& file = program.get_ir(value.file);
  const auto operands = file.get_operands(value.index);
  std::vector<ValueRef> children;
  for (const auto id : operands | std::views::drop(get_opcode(value) == Opcode::call ? 1 : 0)) {
    children.push_back({value.file, file.get_first_version(id)});
  }
  return children;
}

std::optional<ClassRef> ProgramView::get_owner(ProcedureRef procedure) const {
  const auto index = program.get_procedure(procedure).class_index;
  if (index == ir::no_index) return std::nullopt;
  return ClassRef{procedure.file, index};
}

std::vector<ProcedureRef> ProgramView::list_methods(ClassRef type) const {
  std::vector<ProcedureRef> methods;
  const auto& procedures = program.get_ir(type.file).procedures;
  for (std::uint32_t index = 0; index < procedures.size(); ++index) {
    if (procedures[index].class_index == type.index) methods.push_back({type.file, index});
  }
  return methods;
}

std::vector<ClassRef> ProgramView::list_hierarchy(ClassRef type) const {
  constexpr std::size_t max_class_count = 32;
  std::vector hierarchy{type};
  for (std::size_t index = 0; index < hierarchy.size(); ++index) {
    for (const auto base : program.get_base_classes(hierarchy[index])) {
      if (hierarchy.size() < max_class_count && !std::ranges::contains(hierarchy, base)) {
        hierarchy.push_back(base);
      }
    }
  }
  return hierarchy;
}

std::vector<ValueRef> ProgramView::list_annotations(ProcedureRef procedure) const {
  std::vector<ValueRef> annotations;
  const auto add_annotations = [&](ProcedureRef method) {
    for (const auto id : program.get_procedure(method).annotations) {
      annotations.push_back({method.file, id});
    }
  };
  add_annotations(procedure);
  if (const auto owner = get_owner(procedure)) {
    for (const auto base : program.get_base_classes(*owner)) {
      const auto method = program.find_method(base, get_name(procedure));
      if (method && !program.get_procedure(*method).has_body) add_annotations(*method);
    }
  }
  return annotations;
}

std::vector<ValueRef> ProgramView::list_annotations(ClassRef type) const {
  std::vector<ValueRef> annotations;
  for (const auto ancestor : list_hierarchy(type)) {
    for (const auto id : program.get_class(ancestor).annotations) {
      annotations.push_back({ancestor.file, id});
    }
  }
  return annotations;
}

std::optional<std::string> ProgramView::find_string(ValueRef value, int depth) const {
  constexpr int max_concatenation_depth = 3;
  constexpr std::size_t max_part_count = 8;
  if (get_opcode(value) == Opcode::pair) return std::nullopt;
  const auto definition = program.find_definition(value);
  if (program.get_value(definition).is_string) return std::string(get_name(definition));
  if (get_opcode(definition) != Opcode::concatenation || depth == max_concatenation_depth) {
    return std::nullopt;
  }
  std::string text;
  for (const auto part : get_children(definition) | std::views::take(max_part_count)) {
    text += find_string(part, depth + 1).value_or("{}");
  }
  return text;
}

std::vector<ValueRef> ProgramView::list_items(ValueRef value) const {
  if (get_opcode(value) == Opcode::pair) return {value};
  const auto definition = program.find_definition(value);
  return get_opcode(definition) == Opcode::aggregate ? get_children(definition)
                                                     : std::vector{value};
}

std::vector<std::string> ProgramView::list_strings(ValueRef value) const {
  std::vector<std::string> strings;
  for (const auto item : list_items(value)) {
    if (auto text = find_string(item)) strings.push_back(*std::move(text));
  }
  return strings;
}

std::optional<ValueRef> ProgramView::find_option(ValueRef call, const rules::Glob& keys) const {
  for (const auto argument : get_children(call)) {
    for (const auto entry : list_items(argument)) {
      if (get_opcode(entry) == Opcode::pair && keys.matches(get_name(entry))) {
        return get_operand(entry, 0);
      }
    }
  }
  return std::nullopt;
}

bool ProgramView::matches_any(std::span<const rules::Pattern> patterns, ValueRef value) const {
  return std::ranges::any_of(patterns,
                             [&](const auto& pattern) { return pattern.matches(program, value); });
}

bool ProgramView::matches_any_type(std::span<const rules::Pattern> patterns, ValueRef value) const {
  return value.index != 0 && std::ranges::any_of(patterns, [&](const auto& pattern) {
           return pattern.matches_receiver(program, value);
         });
}

bool matches_any_glob(std::span<const rules::Glob> globs, std::string_view text) {
  return !text.empty() &&
         std::ranges::any_of(globs, [&](const rules::Glob& glob) { return glob.matches(text); });
}

}  // namespace vulnlore::entry_points
