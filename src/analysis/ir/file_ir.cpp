#include "analysis/ir/file_ir.hpp"

#include <fmt/format.h>

#include "base/file_name.hpp"
#include "base/hash.hpp"

namespace vulnlore::ir {
namespace {

std::string format_to_depth(const FileIr& file, ValueId id, int depth) {
  id = file.get_first_version(id);
  const auto& value = file.values[id];
  std::string name(file.get_name(id));
  if (depth == 0) return name;
  const auto format_operand = [&](std::size_t position) {
    return format_to_depth(file, file.get_operand(id, position), depth - 1);
  };
  const auto qualify_name = [&] {
    const auto& receiver = file.values[file.get_operand(id, 0)];
    // A field of a destructured parameter has only its own name.
    const bool is_destructured = receiver.opcode == Opcode::parameter && receiver.name == 0;
    const auto object = is_destructured ? "" : format_operand(0);
    return object.empty() ? name : object + '.' + name;
  };
  switch (value.opcode) {
    case Opcode::literal:
      return value.is_string ? '"' + name + '"' : name;
    case Opcode::import: {
      const auto module = file.get_name(file.get_operand(id, 0));
      return name.empty() ? std::string(get_file_name(module)) : name;
    }
    case Opcode::parameter:
      return name.empty() ? fmt::format("parameter {}", value.index + 1) : name;
    case Opcode::member:
    case Opcode::store:
      return qualify_name();
    case Opcode::element:
      return fmt::format("{}[{}]", format_operand(0), format_operand(1));
    case Opcode::call: {
      const bool has_key =
          value.operand_count == 2 && file.values[file.get_operand(id, 1)].is_string;
      return fmt::format("{}({})", value.is_direct ? name : qualify_name(),
                         has_key ? format_operand(1) : "");
    }
    case Opcode::concatenation:
      return "string concatenation";
    case Opcode::exit:
      return "return";
    default:
      return name;
  }
}

}  // namespace

std::uint64_t hash_name(std::string_view name) { return hash_bytes(name); }

ValueId find_function_value(const FileIr& file, std::uint32_t procedure) {
  auto id = file.procedures[procedure].end_value;
  while (file.values[id].opcode != Opcode::function) ++id;
  return id;
}

std::string format_value(const FileIr& file, ValueId id) {
  constexpr int max_depth = 4;
  return format_to_depth(file, id, max_depth);
}

std::string format_procedure_name(const FileIr& file, std::uint32_t procedure) {
  if (procedure == 0) return "(top level)";
  const auto& definition = file.procedures[procedure];
  if (definition.name == 0) {
    return definition.parent == 0 ? "(anonymous)" : format_procedure_name(file, definition.parent);
  }
  std::string name(file.get_string(definition.name));
  if (definition.class_index == no_index) return name;
  const auto class_name = file.get_string(file.classes[definition.class_index].name);
  return class_name.empty() ? name : fmt::format("{}.{}", class_name, name);
}

}  // namespace vulnlore::ir
