#pragma once

// Infers what a value refers to, by following declared types, constructors, imports and fields.

#include <cstdint>
#include <optional>
#include <vector>

#include "analysis/resolution/symbol_table.hpp"

namespace vulnlore::resolution {

struct Entity {
  enum class Kind : std::uint8_t {
    unknown,
    /// Defined outside the program.
    external,
    /// A class or an instance of it. `index` is its `TypeId`.
    type,
    /// The top-level names of `file`.
    module,
    /// A prefix whose members are found by their names alone, such as Rust's `crate`.
    name_prefix,
    /// `index` is a procedure of `file`.
    procedure,
    /// `index` is an object literal of `file`.
    object,
  };

  Kind kind = Kind::unknown;
  /// The entity is a class itself, not an instance.
  bool is_class = false;
  std::uint32_t file = 0;
  std::uint32_t index = 0;
};

/// The declaration that a value refers to. An index of 0 is an absent part.
struct Declaration {
  ValueRef value;
  ValueRef type;
  /// Set instead of `value` if the declaration is a class, a module or a procedure.
  Entity entity;
};

/// Not thread-safe, but cheap to create.
class Evaluator {
 public:
  explicit Evaluator(const SymbolTable& symbols) : symbols_(symbols) {}
  /// Memoizes the values of `file`.
  Evaluator(const SymbolTable& symbols, std::uint32_t file);

  Entity evaluate_value(ValueRef value);
  /// Follows one step from a variable, import, global, member or call.
  Declaration find_declaration(ValueRef value);
  /// Returns the callee of a direct call, or the field or module member that a method call names.
  Entity evaluate_callee(ValueRef call);
  /// Returns the class whose method contains `value`.
  [[nodiscard]] std::optional<ClassRef> find_enclosing_class(ValueRef value) const;
  /// Returns the methods `name` of the nearest ancestor of `type` that declares any.
  [[nodiscard]] std::span<const ProcedureRef> find_methods(TypeId type, std::uint64_t name) const;

 private:
  [[nodiscard]] const ir::FileIr& get_ir(std::uint32_t file) const {
    return symbols_.get_files()[file].ir;
  }
  [[nodiscard]] std::string_view get_family(std::uint32_t file) const {
    return symbols_.get_files()[file].family;
  }
  Entity compute_entity(ValueRef value);
  Entity evaluate_declaration(const Declaration& declaration);
  [[nodiscard]] Entity make_class_entity(ClassRef type) const;
  Declaration find_import(ValueRef import);
  Declaration find_class_import(ValueRef import);
  Declaration find_global(ValueRef name);
  [[nodiscard]] Declaration find_by_name(std::uint64_t name, std::uint32_t file) const;
  Declaration find_member(const Entity& owner, ValueRef name);
  Declaration find_type_member(const Entity& owner, ValueRef name);
  Declaration find_module_member(std::uint32_t module, ValueRef name);
  Declaration find_wildcard_import(std::uint32_t importer, ValueRef name);
  Declaration find_call_result(ValueRef call);
  [[nodiscard]] Declaration find_returned_value(ProcedureRef procedure) const;
  /// Returns false once the current query has used its step limit.
  bool consume_step();

  const SymbolTable& symbols_;
  std::uint32_t memoized_file_ = ir::no_index;
  std::vector<std::optional<Entity>> entities_;
  int depth_ = 0;
  int step_count_ = 0;
};

}  // namespace vulnlore::resolution
