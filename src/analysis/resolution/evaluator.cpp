#include "analysis/resolution/evaluator.hpp"

#include <algorithm>
#include <string>

#include "base/file_name.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::resolution {
namespace {

using Kind = Entity::Kind;
using ir::Opcode;

/// Step limit per query; terminates cyclic imports and keeps each query in constant time.
constexpr int max_step_count = 96;

bool is_found(const Declaration& declaration) {
  return declaration.value.index != 0 || declaration.type.index != 0 ||
         declaration.entity.kind != Kind::unknown;
}

/// Whether the methods called on `Wrapper<T>` are usually those of `T`.
bool is_transparent_type(std::string_view name) {
  static const WordSet names(
      "Optional Option Result Promise Task ValueTask Arc Rc Box Mutex RwLock RefCell Data State "
      "Extension Annotated Final ClassVar Readonly Partial Type type unique_ptr shared_ptr Json "
      "Form Query");
  return names.contains(name);
}

class DepthScope {
 public:
  explicit DepthScope(int& depth) : depth_(depth) { ++depth_; }
  DepthScope(const DepthScope&) = delete;
  DepthScope& operator=(const DepthScope&) = delete;
  ~DepthScope() { --depth_; }

 private:
  int& depth_;
};

}  // namespace

Evaluator::Evaluator(const SymbolTable& symbols, std::uint32_t file)
    : symbols_(symbols), memoized_file_(file), entities_(get_ir(file).values.size()) {}

bool Evaluator::consume_step() {
  if (depth_ == 0) step_count_ = 0;
  return ++step_count_ <= max_step_count;
}

Entity Evaluator::make_class_entity(ClassRef definition) const {
  return {.kind = Kind::type, .is_class = true, .index = symbols_.get_type_id(definition)};
}

Entity Evaluator::evaluate_value(ValueRef value) {
  if (value.index == 0) return {};
  const bool is_memoized = value.file == memoized_file_;
  if (is_memoized && entities_[value.index]) return *entities_[value.index];
  if (!consume_step()) return {};
  const DepthScope scope(depth_);
  const auto entity = compute_entity(value);
  if (is_memoized) entities_[value.index] = entity;
  return entity;
}

Entity Evaluator::compute_entity(ValueRef reference) {
  const auto& ir = get_ir(reference.file);
  const auto& value = ir.values[reference.index];
  switch (value.opcode) {
    case Opcode::literal:
    case Opcode::concatenation:
      return {.kind = value.is_string || value.operand_count > 0 ? Kind::external : Kind::unknown};
    case Opcode::self: {
      if (value.index == ir::no_index) return {};
      const auto own_type = symbols_.get_type_id({reference.file, value.index});
      if (ir.get_name(reference.index) != "super") return {.kind = Kind::type, .index = own_type};
      const auto& bases = symbols_.get_type(own_type).bases;
      return bases.empty() ? Entity{.kind = Kind::external}
                           : Entity{.kind = Kind::type, .index = bases[0]};
    }
    case Opcode::function:
      return {.kind = Kind::procedure, .file = reference.file, .index = value.index};
    case Opcode::class_object:
      return make_class_entity({reference.file, value.index});
    case Opcode::aggregate:
      if (value.type != 0) break;
      return {.kind = Kind::object, .file = reference.file, .index = reference.index};
    default:
      break;
  }
  return evaluate_declaration(find_declaration(reference));
}

Entity Evaluator::evaluate_declaration(const Declaration& declaration) {
  if (declaration.entity.kind != Kind::unknown) return declaration.entity;
  auto declared = evaluate_value(declaration.type);
  declared.is_class = false;
  if (declared.kind == Kind::type) return declared;
  const auto assigned = evaluate_value(declaration.value);
  return assigned.kind == Kind::unknown && declared.kind == Kind::external ? declared : assigned;
}

Declaration Evaluator::find_declaration(ValueRef reference) {
  if (!consume_step()) return {};
  const DepthScope scope(depth_);
  const auto file = reference.file;
  const auto& ir = get_ir(file);
  const auto& value = ir.values[reference.index];
  const auto first_version = ir.get_first_version(reference.index);
  if (first_version != reference.index) return {.value = {file, first_version}};
  const ValueRef first_operand{file, ir.get_operand(reference.index, 0)};
  switch (value.opcode) {
    case Opcode::variable:
    case Opcode::cast:
    case Opcode::pair:
      return {.value = first_operand, .type = {file, value.type}};
    case Opcode::parameter:
    case Opcode::aggregate:
      return {.type = {file, value.type}};
    case Opcode::merge:
      for (const auto operand : ir.get_operands(reference.index)) {
        if (evaluate_value({file, operand}).kind != Kind::unknown)
          return {.value = {file, operand}};
      }
      return {};
    case Opcode::generic: {
      const bool is_transparent = is_transparent_type(ir.get_name(first_operand.index));
      return {.value = {file, ir.get_operand(reference.index, is_transparent ? 1 : 0)}};
    }
    case Opcode::import:
      return find_import(reference);
    case Opcode::global:
      return find_global(reference);
    case Opcode::member:
      return find_member(evaluate_value(first_operand), reference);
    case Opcode::call:
      return find_call_result(reference);
    default:
      return {};
  }
}

Declaration Evaluator::find_import(ValueRef import) {
  const auto& ir = get_ir(import.file);
  const auto family = get_family(import.file);
  if (family == "java" || family == "php" || family == "rust") return find_class_import(import);
  const auto path = ir.get_name(ir.get_operand(import.index, 0));
  const auto name = ir.get_name(import.index);
  const auto& modules = symbols_.get_modules();
  if (family == "python" && !name.empty()) {
    const auto separator = path.ends_with('/') ? "" : "/";
    if (const auto submodule =
            modules.find_module(std::string(path) + separator + std::string(name), import.file)) {
      if (!symbols_.find_binding(ir.get_name_hash(import.index), *submodule)) {
        return {.entity = {.kind = Kind::module, .file = *submodule}};
      }
      const auto package = modules.find_module(path, import.file);
      const auto binding =
          package ? symbols_.find_binding(ir.get_name_hash(import.index), *package) : std::nullopt;
      if (!binding || *binding == import)
        return {.entity = {.kind = Kind::module, .file = *submodule}};
    }
  }
  const auto file = modules.find_module(path, import.file);
  if (!file) return {.entity = {.kind = path.starts_with('.') ? Kind::unknown : Kind::external}};
  if (!name.empty()) return find_module_member(*file, import);
  return {.value = symbols_.find_binding(ir::hash_name("default"), *file).value_or(ValueRef{}),
          .entity = {.kind = Kind::module, .file = *file}};
}

/// Java, PHP and Rust import an item by its qualified name, which need not match the file's path.
Declaration Evaluator::find_class_import(ValueRef import) {
  static const WordSet library_roots(
      "java javax jakarta Symfony Illuminate Psr Doctrine GuzzleHttp Laminas Twig");
  static const WordSet rust_roots("crate super self");
  const auto& ir = get_ir(import.file);
  const auto family = get_family(import.file);
  const auto path = ir.get_name(ir.get_operand(import.index, 0));
  const auto root = path.substr(0, path.find('/'));
  const auto name = ir.get_name_hash(import.index);
  if (family == "rust") {
    const bool is_local = rust_roots.contains(root) || root.empty() ||
                          symbols_.get_modules().find_module(root, import.file).has_value();
    if (!is_local) return {.entity = {.kind = Kind::external}};
    const auto file = symbols_.get_modules().find_module(get_file_name(path), import.file);
    return find_member({.kind = Kind::name_prefix, .file = file.value_or(import.file)}, import);
  }
  constexpr std::size_t max_candidate_count = 64;
  const auto candidates = symbols_.find_classes(name, import.file);
  std::optional<ClassRef> best;
  std::size_t best_count = 0;
  for (const auto candidate : candidates.first(std::min(candidates.size(), max_candidate_count))) {
    const std::string_view file_path = symbols_.get_files()[candidate.file].path;
    // The last component of `path` is a directory, or the outer class of a nested class.
    const auto count =
        std::max(count_common_suffix(get_directory(file_path), path),
                 count_common_suffix(file_path.substr(0, file_path.rfind('.')), path));
    if (!best || count > best_count) {
      best = candidate;
      best_count = count;
    }
  }
  const std::size_t min_count = library_roots.contains(root) ? 2 : family == "java" ? 1 : 0;
  if (best && best_count >= min_count) return {.entity = make_class_entity(*best)};
  // The import names no class, so it is a PHP function or a static member of a Java class.
  if (family == "php" && !best) return find_by_name(name, import.file);
  const auto file = symbols_.get_modules().find_module(path, import.file);
  if (family == "java" && file && !get_ir(*file).classes.empty()) {
    return find_member(make_class_entity({*file, 0}), import);
  }
  return {.entity = {.kind = Kind::external}};
}

Declaration Evaluator::find_by_name(std::uint64_t name, std::uint32_t file) const {
  if (const auto match = symbols_.select_closest(symbols_.find_classes(name, file), file)) {
    return {.entity = make_class_entity(*match)};
  }
  if (const auto match = symbols_.select_closest(symbols_.find_functions(name, file), file)) {
    return {.entity = {.kind = Kind::procedure, .file = match->file, .index = match->index}};
  }
  return {};
}

Declaration Evaluator::find_wildcard_import(std::uint32_t importer, ValueRef name) {
  const auto& ir = get_ir(importer);
  for (const auto import : ir.wildcard_imports) {
    if (!consume_step()) break;
    const auto file =
        symbols_.get_modules().find_module(ir.get_name(ir.get_operand(import, 0)), importer);
    if (!file || *file == importer) continue;
    const bool is_static_import = get_family(importer) == "java" && !get_ir(*file).classes.empty();
    const auto declaration = is_static_import ? find_member(make_class_entity({*file, 0}), name)
                                              : find_module_member(*file, name);
    if (is_found(declaration)) return declaration;
  }
  return {};
}

/// `name` is a global or a direct call.
Declaration Evaluator::find_global(ValueRef name) {
  static const WordSet java_language_classes(
      "String Object StringBuilder Runtime Process ProcessBuilder Class System Integer Long");
  const auto file = name.file;
  const auto family = get_family(file);
  const auto text = get_ir(file).get_name(name.index);
  const auto hash = get_ir(file).get_name_hash(name.index);
  if (family == "php" && text.starts_with('$')) return {};
  if (const auto binding = symbols_.find_binding(hash, file)) return {.value = *binding};
  if (family == "java" && java_language_classes.contains(text))
    return {.entity = {.kind = Kind::external}};
  if (family == "rust") return find_member({.kind = Kind::name_prefix, .file = file}, name);
  if (const auto imported = find_wildcard_import(file, name); is_found(imported)) return imported;
  if (const auto owner = find_enclosing_class(name); owner && family != "python") {
    if (const auto field = symbols_.find_field(symbols_.get_type_id(*owner), hash)) {
      return {.value = {field->file, field->field->value},
              .type = {field->file, field->field->type}};
    }
  }
  const auto declaration = find_by_name(hash, file);
  const auto& entity = declaration.entity;
  if (entity.kind == Kind::unknown) return {.entity = {.kind = Kind::external}};
  // Go, Python and JavaScript modules need an import to see another package or file.
  const auto other =
      entity.kind == Kind::type ? symbols_.get_type(entity.index).definition.file : entity.file;
  const auto& files = symbols_.get_files();
  const bool is_visible =
      family == "go"           ? get_directory(files[other].path) == get_directory(files[file].path)
      : family == "python"     ? other == file
      : family == "javascript" ? other == file || std::ranges::none_of(files[other].ir.bindings,
                                                                       &ir::Binding::is_exported)
                               : true;
  return is_visible ? declaration : Declaration{.entity = {.kind = Kind::external}};
}

Declaration Evaluator::find_module_member(std::uint32_t file, ValueRef name) {
  const auto hash = get_ir(name.file).get_name_hash(name.index);
  if (const auto binding = symbols_.find_binding(hash, file)) return {.value = *binding};
  const auto family = get_family(file);
  if (family == "go" || family == "rust") return find_by_name(hash, file);
  if (const auto main = symbols_.find_binding(ir::hash_name("default"), file)) {
    if (const auto member = find_member(evaluate_value(*main), name); is_found(member))
      return member;
  }
  if (family == "python") {
    const auto submodule = "./" + std::string(get_ir(name.file).get_name(name.index));
    if (const auto child = symbols_.get_modules().find_module(submodule, file)) {
      return {.entity = {.kind = Kind::module, .file = *child}};
    }
  }
  // A TypeScript interface has no value.
  const auto type_match = symbols_.select_closest(symbols_.find_classes(hash, file), file);
  if (type_match && type_match->file == file) return {.entity = make_class_entity(*type_match)};
  return find_wildcard_import(file, name);
}

std::span<const ProcedureRef> Evaluator::find_methods(TypeId owner, std::uint64_t name) const {
  const auto declared = symbols_.find_declared_methods(owner, name);
  if (!declared.empty() || symbols_.get_type(owner).bases.empty()) return declared;
  for (const auto ancestor : symbols_.get_ancestors(owner)) {
    const auto inherited = symbols_.find_declared_methods(ancestor, name);
    if (!inherited.empty()) return inherited;
  }
  return {};
}

Declaration Evaluator::find_type_member(const Entity& owner, ValueRef name) {
  const auto hash = get_ir(name.file).get_name_hash(name.index);
  const auto methods = find_methods(owner.index, hash);
  const auto field = symbols_.find_field(owner.index, hash);
  const bool is_call = get_ir(name.file).values[name.index].opcode == Opcode::call;
  // JavaScript constructors often store a bound method in a field of the same name.
  if (field && (methods.empty() || (!is_call && get_family(name.file) != "javascript"))) {
    return {.value = {field->file, field->field->value}, .type = {field->file, field->field->type}};
  }
  if (!methods.empty()) {
    return {
        .entity = {.kind = Kind::procedure, .file = methods[0].file, .index = methods[0].index}};
  }
  if (!owner.is_class || is_call) return {};
  return find_by_name(hash, symbols_.get_type(owner.index).definition.file);
}

Declaration Evaluator::find_member(const Entity& owner, ValueRef name) {
  if (!consume_step()) return {};
  const auto hash = get_ir(name.file).get_name_hash(name.index);
  const auto text = get_ir(name.file).get_name(name.index);
  switch (owner.kind) {
    case Kind::type:
      return find_type_member(owner, name);
    case Kind::module:
      return find_module_member(owner.file, name);
    case Kind::name_prefix: {
      if (text == "crate" || text == "super") return {.entity = owner};
      const auto item = find_by_name(hash, owner.file);
      const auto file = symbols_.get_modules().find_module(text, owner.file);
      const bool is_call = get_ir(name.file).values[name.index].opcode == Opcode::call;
      const bool is_local = item.entity.kind == Kind::procedure && item.entity.file == owner.file;
      if (file && !is_call && !is_local)
        return {.entity = {.kind = Kind::name_prefix, .file = *file}};
      return is_found(item) ? item : Declaration{.entity = {.kind = Kind::external}};
    }
    case Kind::object: {
      constexpr std::size_t max_entry_count = 256;
      const auto& ir = get_ir(owner.file);
      const auto entries = ir.get_operands(owner.index);
      for (const auto entry : entries.first(std::min(entries.size(), max_entry_count))) {
        if (ir.values[entry].opcode == Opcode::pair && ir.get_name_hash(entry) == hash) {
          return {.value = {owner.file, ir.get_operand(entry, 0)}};
        }
      }
      return {};
    }
    case Kind::external:
      // Ruby and C++ qualify classes by namespaces that no file defines.
      if ((get_family(name.file) == "ruby" || get_family(name.file) == "c") &&
          is_upper(text.empty() ? ' ' : text[0])) {
        if (const auto item = find_by_name(hash, name.file); is_found(item)) return item;
      }
      return {.entity = owner};
    default:
      return {};
  }
}

std::optional<ClassRef> Evaluator::find_enclosing_class(ValueRef value) const {
  const auto& ir = get_ir(value.file);
  for (auto index = ir.values[value.index].procedure; index != 0;
       index = ir.procedures[index].parent) {
    if (const auto owner = ir.procedures[index].class_index; owner != ir::no_index) {
      return ClassRef{value.file, owner};
    }
  }
  return std::nullopt;
}

Entity Evaluator::evaluate_callee(ValueRef call) {
  if (!consume_step()) return {};
  const DepthScope scope(depth_);
  const auto& ir = get_ir(call.file);
  const ValueRef receiver{call.file, ir.get_operand(call.index, 0)};
  Entity callee;
  if (!ir.values[call.index].is_direct) {
    callee = evaluate_declaration(find_member(evaluate_value(receiver), call));
  } else if (receiver.index != 0) {
    callee = evaluate_value(receiver);
  } else {
    const auto family = get_family(call.file);
    const bool has_implicit_receiver =
        family == "java" || family == "csharp" || family == "ruby" || family == "c";
    const auto owner = has_implicit_receiver ? find_enclosing_class(call) : std::nullopt;
    if (owner) callee = evaluate_declaration(find_member(make_class_entity(*owner), call));
    if (callee.kind != Kind::procedure) callee = evaluate_declaration(find_global(call));
  }
  if (callee.kind != Kind::module) return callee;
  const auto main = symbols_.find_binding(ir::hash_name("default"), callee.file);
  return main ? evaluate_value(*main) : Entity{};
}

Declaration Evaluator::find_returned_value(ProcedureRef reference) const {
  constexpr ir::ValueId max_scanned_count = 64;
  const auto& ir = get_ir(reference.file);
  const auto& definition = ir.procedures[reference.index];
  if (definition.return_type != 0) {
    const auto name = ir.get_name(definition.return_type);
    if (definition.self != 0 && (name == "Self" || name == "self" || name == "this")) {
      return {.value = {reference.file, definition.self}};
    }
    return {.type = {reference.file, definition.return_type}};
  }
  const auto first = std::max(definition.first_value + max_scanned_count, definition.end_value) -
                     max_scanned_count;
  for (auto id = definition.end_value; id-- > first;) {
    const auto& value = ir.values[id];
    if (value.opcode == Opcode::exit && value.index == 0 && value.procedure == reference.index) {
      return {.value = {reference.file, ir.get_operand(id, 0)}};
    }
  }
  return {};
}

Declaration Evaluator::find_call_result(ValueRef call) {
  static const WordSet identity_methods("unwrap expect clone lock as_ref get_ref bind freeze");
  static const WordSet service_locators("app make get resolve getInstance getBean");
  const auto& ir = get_ir(call.file);
  const auto& value = ir.values[call.index];
  const ValueRef receiver{call.file, ir.get_operand(call.index, 0)};
  const auto name = ir.get_name(call.index);
  if (value.is_constructor && receiver.index != 0) {
    const auto constructed = evaluate_callee(call);
    if (constructed.kind == Kind::type)
      return {.entity = {.kind = Kind::type, .index = constructed.index}};
    if (constructed.kind != Kind::procedure) return {.type = receiver};
    // A JavaScript function with methods on its prototype.
    return find_by_name(ir.get_name_hash(call.index), constructed.file);
  }
  const auto callee = evaluate_callee(call);
  if (callee.kind == Kind::procedure) return find_returned_value({callee.file, callee.index});
  if (callee.kind == Kind::type && callee.is_class)
    return {.entity = {.kind = Kind::type, .index = callee.index}};
  // A service locator such as `container.get(Store::class)` returns an instance of the class.
  if (const auto key = ir.get_operand(call.index, 1);
      ir.get_name(key) == "class" && service_locators.contains(name)) {
    return {.type = {call.file, ir.get_operand(key, 0)}};
  }
  if (value.is_direct) return {};
  if (identity_methods.contains(name)) return {.value = receiver};
  // `Store.new` and inherited finders such as `Store.find` return an instance of the class.
  const auto owner = evaluate_value(receiver);
  if (owner.kind == Kind::type && owner.is_class) return {.type = receiver};
  return {};
}

}  // namespace vulnlore::resolution
