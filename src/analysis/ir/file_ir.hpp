#pragma once

// Language-neutral intermediate representation (IR) of one file: a value graph in static single
// assignment form. It depends on neither rules nor other files, so it is cached by blob id.
//
// Value IDs are in evaluation order, and an operand's ID is lower than its user's. A nested
// function refers directly to the values that it captures. Types and annotations are values too, so
// imports and rule patterns apply to them.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::ir {

/// Index into `FileIr::values`. 0 is the absent value.
using ValueId = std::uint32_t;
/// Index into `FileIr::strings`. 0 is the empty string.
using StringId = std::uint32_t;

constexpr std::uint32_t no_index = UINT32_MAX;

enum class Opcode : std::uint8_t {
  none,
  /// `name` is the text without quotes, truncated to 200 bytes. Ruby symbols are strings.
  literal,
  /// Identifier with no local definition: a global, a class or a function. PHP variables keep `$`.
  global,
  /// `this`, `self`, `super` or a Go receiver. `index` is the class.
  self,
  /// `name` is the imported member, or empty for the module. Operands: {module path literal}.
  import,
  /// `index` is the position in `Procedure::parameters`.
  parameter,
  /// Assignment to the variable `name`. Operands: {assigned value, or 0}.
  variable,
  /// `object.name`, `object::name` or `object["name"]`. Operands: {object}. Implicit fields and
  /// Ruby instance variables are members of `self`.
  member,
  /// `object[key]`, or an element in a loop. Operands: {object, key or 0}.
  element,
  /// Operands: {receiver, arguments...}. With `is_direct`, operand 0 is instead the value bound to
  /// `name`, or 0. A Ruby block is the last argument. `echo`, `include` and backticks are calls.
  call,
  /// Keyword argument, or entry of an object literal, with the key `name`.
  /// Operands: {value, computed key or 0}.
  pair,
  /// Array, tuple or object literal. Operands: elements and pairs.
  aggregate,
  /// `+`, `.`, `%` or string interpolation. Operands: the parts in order.
  concatenation,
  /// One of the operands: a control-flow join, `?:`, or the operator `name` (`&&` or `||`).
  merge,
  /// Any other operator, spelled `name`.
  operation,
  /// Conversion to `type`. Operands: {value}.
  cast,
  /// `object.name = value` or `object[key] = value`; yields the updated object.
  /// Operands: {object, value, key or 0}.
  store,
  /// A variable after a call that may modify it. Operands: {previous value, call}. `index` is the
  /// variable's operand position in the call.
  output,
  /// A variable where a condition on it has a known result. Operands: {previous value, condition}.
  /// `index` is the tested operand's position in the condition.
  check,
  /// `index` is the procedure.
  function,
  /// `index` is the class.
  class_object,
  /// Generic type. Operands: {base type, type arguments...}.
  generic,
  /// Return value (`index` 0), or final value of the modified parameter `index - 1`. Operands:
  /// {value}.
  exit,
};

struct Value {
  Opcode opcode = Opcode::none;
  /// literal: a string rather than a number, Boolean or null.
  bool is_string : 1 = false;
  /// call: `f(x)` rather than `receiver.f(x)`.
  bool is_direct : 1 = false;
  /// call: `new T(x)`; also has `is_direct`.
  bool is_constructor : 1 = false;
  /// call: the result is unused.
  bool is_statement : 1 = false;
  /// check: the condition's result.
  bool is_true : 1 = false;
  /// check: the condition tests a value derived from the variable.
  bool is_indirect : 1 = false;
  /// pair: a keyword argument.
  bool is_keyword : 1 = false;
  /// call: an annotation, attribute or decorator. `@name` is a call without arguments.
  bool is_annotation : 1 = false;
  std::uint16_t operand_count = 0;
  std::uint32_t first_operand = 0;
  StringId name = 0;
  /// Declared type of a parameter, variable, cast or aggregate. For a new version of a variable (a
  /// store, output, check or control-flow merge), the value that first defined it, if unique.
  ValueId type = 0;
  std::uint32_t line = 0;
  /// Innermost enclosing procedure.
  std::uint32_t procedure = 0;
  std::uint32_t index = 0;
};

/// Python's `self` and `cls`, Rust's `self` and Go's receiver are not parameters.
struct Parameter {
  ValueId value = 0;
  ValueId default_value = 0;
  bool is_variadic = false;
  /// Includes the metadata of Python's `Annotated`.
  std::vector<ValueId> annotations;

  void fields(auto& io) { io(value, default_value, is_variadic, annotations); }
};

/// A function, method or lambda. Procedure 0 is the file's top-level code, with its class bodies.
struct Procedure {
  /// A lambda has the name of the variable or key that it is assigned to, if any.
  StringId name = 0;
  std::uint32_t parent = no_index;
  /// The class of a method; `no_index` for a lambda inside a method.
  std::uint32_t class_index = no_index;
  /// First line of the procedure, including its annotations.
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  /// Half-open range of the values of its parameters and body, including nested procedures.
  ValueId first_value = 0;
  ValueId end_value = 0;
  ValueId return_type = 0;
  /// The receiver of a method.
  ValueId self = 0;
  /// Derived from modifiers or naming conventions. JavaScript exports are in `Binding`.
  bool is_public = false;
  bool is_static = false;
  bool is_constructor = false;
  bool has_body = true;
  std::vector<Parameter> parameters;
  std::vector<ValueId> annotations;

  void fields(auto& io) {
    io(name, parent, class_index, start_line, end_line, first_value, end_value, return_type, self,
       is_public, is_static, is_constructor, has_body, parameters, annotations);
  }
};

struct Field {
  StringId name = 0;
  ValueId type = 0;
  /// The initializer, or the first value assigned to `self.name`.
  ValueId value = 0;
};

/// A class, interface, trait, struct, Ruby module or Rust `impl`. Definitions with the same name in
/// a file are merged.
struct Class {
  StringId name = 0;
  /// Enclosing class or Ruby module.
  std::uint32_t parent = no_index;
  std::uint32_t start_line = 0;
  /// Half-open range of the values of its body, such as Ruby's `before_action` calls.
  ValueId first_value = 0;
  ValueId end_value = 0;
  /// Superclasses, interfaces, PHP traits, Ruby mixins and embedded Go structs.
  std::vector<ValueId> bases;
  std::vector<ValueId> annotations;
  std::vector<Field> members;

  void fields(auto& io) {
    io(name, parent, start_line, first_value, end_value, bases, annotations, members);
  }
};

/// The final value of a top-level name. `export default` and `module.exports = x` bind "default".
struct Binding {
  StringId name = 0;
  ValueId value = 0;
  /// 1 if JavaScript's `export` or `exports` exports `name`.
  std::uint32_t is_exported = 0;
};

struct StringEntry {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  /// `hash_name` of the text.
  std::uint64_t hash = 0;
};

/// Hashes `name` equally in every file, so comparing names needs no shared string table.
std::uint64_t hash_name(std::string_view name);

struct FileIr {
  /// Increment when lowering or this layout changes.
  static constexpr int format = 1;

  std::string characters;
  std::vector<StringEntry> strings;
  std::vector<Value> values;
  std::vector<ValueId> operands;
  std::vector<Procedure> procedures;
  std::vector<Class> classes;
  std::vector<Binding> bindings;
  /// `import` values that import every name of a module.
  std::vector<ValueId> wildcard_imports;
  /// First line at which the nesting or size limit omitted code; 0 if none did.
  std::uint32_t truncated_line = 0;

  [[nodiscard]] std::string_view get_string(StringId id) const {
    return {characters.data() + strings[id].offset, strings[id].size};
  }
  [[nodiscard]] std::string_view get_name(ValueId id) const { return get_string(values[id].name); }
  [[nodiscard]] std::uint64_t get_name_hash(ValueId id) const {
    return strings[values[id].name].hash;
  }
  [[nodiscard]] std::span<const ValueId> get_operands(ValueId id) const {
    return {operands.data() + values[id].first_operand, values[id].operand_count};
  }
  /// Returns 0 if `position` is out of range.
  [[nodiscard]] ValueId get_operand(ValueId id, std::size_t position) const {
    return position < values[id].operand_count ? operands[values[id].first_operand + position] : 0;
  }
  /// Returns the first version of a variable that was later checked or modified, otherwise `id`.
  [[nodiscard]] ValueId get_first_version(ValueId id) const {
    const auto& value = values[id];
    const bool is_version = value.opcode == Opcode::store || value.opcode == Opcode::output ||
                            value.opcode == Opcode::check || value.opcode == Opcode::merge;
    return is_version && value.type != 0 ? value.type : id;
  }
  [[nodiscard]] std::span<const ValueId> get_arguments(ValueId call) const {
    return get_operands(call).subspan(1);
  }

  void fields(auto& io) {
    io(characters, strings, values, operands, procedures, classes, bindings, wildcard_imports,
       truncated_line);
  }
};

/// Returns the `function` value of `procedure`, which is not 0.
ValueId find_function_value(const FileIr& file, std::uint32_t procedure);
/// Returns a source-like rendering of a short expression, such as `req.query.id` or `db.query()`.
std::string format_value(const FileIr& file, ValueId id);
/// Returns "Class.method", the function name, "(anonymous)" or "(top level)".
std::string format_procedure_name(const FileIr& file, std::uint32_t procedure);

}  // namespace vulnlore::ir
