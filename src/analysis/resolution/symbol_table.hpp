#pragma once

// The definitions of a program by name. Names are looked up within one language family.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "analysis/resolution/hash_index.hpp"
#include "analysis/resolution/module_index.hpp"
#include "analysis/resolution/program.hpp"

namespace vulnlore::resolution {

/// Identifies a class. All parts of a class that spans several files (Go methods, Rust `impl`
/// blocks, partial classes) have the same ID.
using TypeId = std::uint32_t;

struct TypeInfo {
  /// The first element of `parts`.
  ClassRef definition;
  std::vector<ClassRef> parts;
  std::vector<TypeId> bases;
  std::vector<ClassRef> base_classes;
  std::vector<TypeId> subtypes;
};

struct FieldRef {
  std::uint32_t file = 0;
  const ir::Field* field = nullptr;
  /// The class that declares the field.
  TypeId owner = 0;
};

/// Hashes `name` without its letter case and punctuation, so `user_store` equals `UserStore`.
std::uint64_t hash_folded_name(std::string_view name);

class SymbolTable {
 public:
  explicit SymbolTable(std::span<const ProgramFile> files);

  [[nodiscard]] std::span<const ProgramFile> get_files() const { return files_; }
  [[nodiscard]] const ModuleIndex& get_modules() const { return modules_; }
  [[nodiscard]] TypeId get_type_id(ClassRef type) const { return type_ids_[type.file][type.index]; }
  [[nodiscard]] const TypeInfo& get_type(TypeId type) const { return types_[type]; }
  void add_base(TypeId type, TypeId base);

  /// Returns the top-level `name` of `file`; for Go, of its package.
  [[nodiscard]] std::optional<ValueRef> find_binding(std::uint64_t name, std::uint32_t file) const;
  [[nodiscard]] std::span<const ClassRef> find_classes(std::uint64_t name,
                                                       std::uint32_t file) const {
    return classes_.find_items(make_key(name, file));
  }
  [[nodiscard]] std::span<const ClassRef> find_classes_by_folded_name(std::string_view name,
                                                                      std::uint32_t file) const {
    return folded_classes_.find_items(make_key(hash_folded_name(name), file));
  }
  /// Returns the procedures `name` that belong to no class.
  [[nodiscard]] std::span<const ProcedureRef> find_functions(std::uint64_t name,
                                                             std::uint32_t file) const {
    return functions_.find_items(make_key(name, file));
  }
  /// Returns the methods `name` that have a body, in any class.
  [[nodiscard]] std::span<const ProcedureRef> find_methods_by_name(std::uint64_t name,
                                                                   std::uint32_t file) const {
    return methods_by_name_.find_items(make_key(name, file));
  }
  /// Returns the overloads that `type` itself declares.
  [[nodiscard]] std::span<const ProcedureRef> find_declared_methods(TypeId type,
                                                                    std::uint64_t name) const {
    return methods_.find_items(combine_keys(name, type));
  }
  [[nodiscard]] std::optional<FieldRef> find_field(TypeId type, std::uint64_t name) const;
  /// Returns `type` and its base classes, nearest first.
  [[nodiscard]] std::vector<TypeId> get_ancestors(TypeId type) const;

  /// Returns the candidate in `file`, or else the one whose path is the most similar.
  template <class Item>
  [[nodiscard]] std::optional<Item> select_closest(std::span<const Item> candidates,
                                                   std::uint32_t file) const {
    if (candidates.empty()) return std::nullopt;
    // Files are sorted by path, so the closest candidate is a neighbor of `file` in that order.
    const auto next = std::ranges::lower_bound(candidates, file, {}, &Item::file);
    if (next == candidates.begin() || (next != candidates.end() && next->file == file))
      return *next;
    if (next == candidates.end()) return candidates.back();
    const auto get_closeness = [&](Item item) {
      const auto directory = get_directory(files_[item.file].path);
      return std::pair(directory == get_directory(files_[file].path),
                       count_common_prefix(directory, files_[file].path));
    };
    return get_closeness(*next) > get_closeness(next[-1]) ? *next : next[-1];
  }

  /// The name under which constructors are declared.
  static constexpr std::uint64_t constructor_name = 1;

 private:
  [[nodiscard]] std::uint64_t make_key(std::uint64_t name, std::uint32_t file) const {
    return combine_keys(name, family_hashes_[file]);
  }
  void assign_type_ids();
  void add_definitions(std::uint32_t file);

  std::span<const ProgramFile> files_;
  ModuleIndex modules_;
  std::vector<std::uint64_t> family_hashes_;
  /// For each file, the scope of its bindings.
  std::vector<std::uint64_t> binding_scopes_;
  std::vector<std::vector<TypeId>> type_ids_;
  std::vector<TypeInfo> types_;
  HashIndex<ValueRef> bindings_;
  HashIndex<ClassRef> classes_;
  HashIndex<ClassRef> folded_classes_;
  HashIndex<ProcedureRef> functions_;
  HashIndex<ProcedureRef> methods_;
  HashIndex<ProcedureRef> methods_by_name_;
  HashIndex<FieldRef> fields_;
};

}  // namespace vulnlore::resolution
