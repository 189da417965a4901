#include "analysis/resolution/symbol_table.hpp"

#include <array>
#include <functional>
#include <string>
#include <unordered_map>

#include "base/parallel.hpp"
#include "base/text.hpp"

namespace vulnlore::resolution {
namespace {

/// Returns the scope within which classes with one name are parts of one class, or nothing if a
/// class is always complete.
std::optional<std::uint64_t> get_merge_scope(const ProgramFile& file, const ir::Class& definition) {
  if (definition.name == 0) return std::nullopt;
  if (file.family == "c") return 0;
  const bool is_nested = definition.parent != ir::no_index;
  if (file.family == "ruby") {
    return ir::hash_name(file.path.substr(0, file.path.rfind('.'))) * (is_nested ? 1 : 0) + 1;
  }
  if (file.family == "go" || file.family == "rust" || (file.family == "csharp" && !is_nested)) {
    return ir::hash_name(get_directory(file.path));
  }
  return std::nullopt;
}

}  // namespace

std::uint64_t hash_folded_name(std::string_view name) {
  std::string folded;
  for (const char character : name) {
    if (is_letter(character)) folded += to_lower(character);
  }
  return ir::hash_name(folded);
}

SymbolTable::SymbolTable(std::span<const ProgramFile> files) : files_(files), modules_(files) {
  for (const auto& file : files) {
    family_hashes_.push_back(ir::hash_name(file.family));
    binding_scopes_.push_back(
        ir::hash_name(file.family == "go" ? get_directory(file.path) : file.path));
  }
  assign_type_ids();
  for (std::uint32_t file = 0; file < files.size(); ++file) add_definitions(file);
  const auto build_steps = std::to_array<std::function<void()>>({
      [&] { bindings_.build_buckets(); },
      [&] { classes_.build_buckets(); },
      [&] { folded_classes_.build_buckets(); },
      [&] { functions_.build_buckets(); },
      [&] { methods_.build_buckets(); },
      [&] { methods_by_name_.build_buckets(); },
      [&] { fields_.build_buckets(); },
  });
  run_in_parallel(build_steps.size(), [&](std::size_t index) { build_steps[index](); });
}

void SymbolTable::assign_type_ids() {
  std::unordered_map<std::uint64_t, TypeId> merged_types;
  type_ids_.resize(files_.size());
  for (std::uint32_t file = 0; file < files_.size(); ++file) {
    const auto& ir = files_[file].ir;
    for (std::uint32_t index = 0; index < ir.classes.size(); ++index) {
      TypeId type = types_.size();
      if (const auto scope = get_merge_scope(files_[file], ir.classes[index])) {
        const auto name = make_key(ir.strings[ir.classes[index].name].hash, file);
        type = merged_types.try_emplace(combine_keys(name, *scope), type).first->second;
      }
      if (type == types_.size()) types_.push_back({.definition = {file, index}});
      types_[type].parts.push_back({file, index});
      type_ids_[file].push_back(type);
    }
  }
}

void SymbolTable::add_definitions(std::uint32_t file) {
  const auto& ir = files_[file].ir;
  for (const auto& binding : ir.bindings) {
    bindings_.add_item(combine_keys(ir.strings[binding.name].hash, binding_scopes_[file]),
                       {file, binding.value});
  }
  for (std::uint32_t index = 0; index < ir.classes.size(); ++index) {
    const auto& definition = ir.classes[index];
    const auto type = type_ids_[file][index];
    if (definition.name != 0) {
      classes_.add_item(make_key(ir.strings[definition.name].hash, file), {file, index});
      folded_classes_.add_item(make_key(hash_folded_name(ir.get_string(definition.name)), file),
                               {file, index});
    }
    for (const auto& field : definition.members) {
      fields_.add_item(combine_keys(ir.strings[field.name].hash, type), {file, &field, type});
    }
  }
  for (std::uint32_t index = 1; index < ir.procedures.size(); ++index) {
    const auto& procedure = ir.procedures[index];
    if (procedure.name == 0) continue;
    const auto name = ir.strings[procedure.name].hash;
    if (procedure.class_index == ir::no_index) {
      functions_.add_item(make_key(name, file), {file, index});
      continue;
    }
    methods_.add_item(combine_keys(procedure.is_constructor ? constructor_name : name,
                                   type_ids_[file][procedure.class_index]),
                      {file, index});
    if (procedure.has_body) methods_by_name_.add_item(make_key(name, file), {file, index});
  }
}

void SymbolTable::add_base(TypeId type, TypeId base) {
  if (type == base || std::ranges::contains(types_[type].bases, base)) return;
  types_[type].bases.push_back(base);
  types_[type].base_classes.push_back(types_[base].definition);
  types_[base].subtypes.push_back(type);
}

std::optional<ValueRef> SymbolTable::find_binding(std::uint64_t name, std::uint32_t file) const {
  const auto matches = bindings_.find_items(combine_keys(name, binding_scopes_[file]));
  return matches.empty() ? std::nullopt : std::optional(matches.front());
}

std::vector<TypeId> SymbolTable::get_ancestors(TypeId type) const {
  constexpr std::size_t max_ancestor_count = 32;
  std::vector<TypeId> ancestors = {type};
  for (std::size_t index = 0; index < ancestors.size(); ++index) {
    for (const auto base : types_[ancestors[index]].bases) {
      if (ancestors.size() == max_ancestor_count) return ancestors;
      if (!std::ranges::contains(ancestors, base)) ancestors.push_back(base);
    }
  }
  return ancestors;
}

std::optional<FieldRef> SymbolTable::find_field(TypeId type, std::uint64_t name) const {
  if (const auto own = fields_.find_items(combine_keys(name, type)); !own.empty()) return own[0];
  if (types_[type].bases.empty()) return std::nullopt;
  for (const auto ancestor : get_ancestors(type)) {
    const auto matches = fields_.find_items(combine_keys(name, ancestor));
    if (!matches.empty()) return matches.front();
  }
  return std::nullopt;
}

}  // namespace vulnlore::resolution
