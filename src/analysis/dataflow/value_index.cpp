#include "analysis/dataflow/value_index.hpp"

#include <numeric>

#include "analysis/resolution/symbol_table.hpp"

namespace vulnlore::dataflow {

using ir::Opcode;

Label make_field_label(std::string_view name) {
  return static_cast<Label>(resolution::hash_folded_name(name)) | 4U;
}

ValueIndex::ValueIndex(const Program& program)
    : program_(program), uses_(program.get_files().size()), reads_(uses_.size()) {}

std::span<const Use> ValueIndex::get_uses(ValueRef value) {
  auto& [starts, uses] = uses_[value.file];
  if (starts.empty()) {
    const auto& ir = program_.get_ir(value.file);
    starts.resize(ir.values.size() + 2);
    for (const auto operand : ir.operands) ++starts[operand + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    uses.resize(ir.operands.size());
    for (ir::ValueId user = 0; user < ir.values.size(); ++user) {
      for (std::uint32_t position = 0; const auto operand : ir.get_operands(user)) {
        uses[starts[operand + 1]++] = {user, position++};
      }
    }
  }
  return std::span(uses).subspan(starts[value.index],
                                 starts[value.index + 1] - starts[value.index]);
}

ir::ValueId ValueIndex::find_output(ValueRef call, std::uint32_t position) {
  for (const auto use : get_uses(call)) {
    const auto& user = program_.get_value({call.file, use.user});
    if (user.opcode == Opcode::output && use.position == 1 && user.index == position)
      return use.user;
  }
  return 0;
}

const ValueIndex::Reads& ValueIndex::get_reads(std::uint32_t file) {
  if (reads_[file]) return *reads_[file];
  auto& reads = *(reads_[file] = std::make_unique<Reads>());
  const auto& ir = program_.get_ir(file);
  const bool is_ruby = program_.get_files()[file].family == "ruby";
  for (ir::ValueId id = 0; id < ir.values.size(); ++id) {
    const auto& value = ir.values[id];
    const bool is_accessor = is_ruby && value.opcode == Opcode::call && value.is_direct &&
                             value.operand_count == 1 && program_.get_targets({file, id}).empty();
    if (is_accessor || (value.opcode == Opcode::member &&
                        ir.values[ir.get_operand(id, 0)].opcode == Opcode::self)) {
      reads.fields[make_field_label(ir.get_name(id))].push_back(id);
    } else if (value.opcode == Opcode::global) {
      reads.globals[make_field_label(ir.get_name(id))].push_back(id);
    }
    for (const auto& target : program_.get_targets({file, id})) {
      if (target.procedure.index == 0) reads.included_files.push_back(target.procedure.file);
    }
  }
  return reads;
}

std::span<const ir::ValueId> ValueIndex::find_field_reads(std::uint32_t file, Label label) {
  const auto& fields = get_reads(file).fields;
  const auto entry = fields.find(label);
  return entry == fields.end() ? std::span<const ir::ValueId>() : entry->second;
}

std::span<const ir::ValueId> ValueIndex::find_global_reads(std::uint32_t file, Label label) {
  const auto& globals = get_reads(file).globals;
  const auto entry = globals.find(label);
  return entry == globals.end() ? std::span<const ir::ValueId>() : entry->second;
}

}  // namespace vulnlore::dataflow
