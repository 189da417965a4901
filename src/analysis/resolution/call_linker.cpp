#include "analysis/resolution/call_linker.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <ranges>

#include "analysis/resolution/evaluator.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::resolution {
namespace {

using ir::Opcode;
using Kind = Entity::Kind;

constexpr std::size_t max_name_match_count = 6;
constexpr float name_match_probability = 0.7F;
/// Probability of a target whose class matches the receiver's name, such as `user_store`.
constexpr float receiver_match_probability = 0.85F;

/// Whether `name` is a common standard library method, and so is not linked by name alone.
bool is_library_method(std::string_view name) {
  static const WordSet names(
      "add addall all any append apply args bind body build call catch clear clone close compile "
      "concat contains containskey copy count create decode delete each empty encode end equals "
      "error exec execute exists extend fetch filter find first flush foreach format get getbytes "
      "getclass getid getkey getmessage getname getpath gettype getvalue has hashcode hasnext id "
      "includes indexof info insert isempty items iterator join json keys last length len list "
      "load lock log lower map match matches merge name new next open params parse path pop post "
      "print println push put query read reduce remove render replace resolve run save search "
      "select send set size slice sort split start startswith status stream string strip substring "
      "test text then to_s to_string tolowercase tostring trim type unwrap update url value "
      "valueof values warn where write");
  return names.contains(to_lower(name));
}

class CallLinker {
 public:
  CallLinker(const SymbolTable& symbols, std::uint32_t file)
      : symbols_(symbols),
        file_(file),
        ir_(symbols.get_files()[file].ir),
        family_(symbols.get_files()[file].family),
        has_overloads_(family_ == "java" || family_ == "csharp" || family_ == "c"),
        evaluator_(symbols, file) {}

  CallLinks link_file() && {
    links_.target_starts.reserve(ir_.values.size() + 1);
    for (call_ = 0; call_ < ir_.values.size(); ++call_) {
      links_.target_starts.push_back(links_.targets.size());
      const auto& value = ir_.values[call_];
      if (value.opcode != Opcode::call || value.is_annotation) continue;
      ++links_.statistics.call_count;
      if (value.is_direct) {
        link_direct_call();
      } else {
        link_method_call();
      }
    }
    links_.target_starts.push_back(links_.targets.size());
    return std::move(links_);
  }

 private:
  [[nodiscard]] const ir::Procedure& get_procedure(ProcedureRef procedure) const {
    return symbols_.get_files()[procedure.file].ir.procedures[procedure.index];
  }

  [[nodiscard]] bool has_matching_arity(ProcedureRef procedure) const {
    const auto& parameters = get_procedure(procedure).parameters;
    const auto argument_count = ir_.get_arguments(call_).size();
    if (!parameters.empty() && parameters.back().is_variadic) return true;
    if (family_ == "java" || family_ == "go") return argument_count == parameters.size();
    // Ruby passes keyword arguments and blocks as further arguments.
    return family_ == "javascript" || family_ == "ruby" || argument_count <= parameters.size();
  }

  /// Returns the number of arguments whose declared type is that of their parameter.
  [[nodiscard]] int count_matching_types(ProcedureRef procedure) const {
    const auto& callee_ir = symbols_.get_files()[procedure.file].ir;
    const auto arguments = ir_.get_arguments(call_);
    int count = arguments.size() == get_procedure(procedure).parameters.size() ? 1 : 0;
    for (const auto& [argument, parameter] :
         std::views::zip(arguments, get_procedure(procedure).parameters)) {
      const auto first_version = ir_.get_first_version(argument);
      const auto& value = ir_.values[first_version];
      const auto expected = callee_ir.get_name(callee_ir.values[parameter.value].type);
      const bool is_string = value.is_string || value.opcode == Opcode::concatenation;
      const auto actual = ir_.get_name(value.is_constructor ? first_version : value.type);
      if (is_string ? expected.ends_with("tring") : !actual.empty() && actual == expected) ++count;
    }
    return count;
  }

  void append_overloads(std::span<const ProcedureRef> overloads,
                        std::vector<ProcedureRef>& targets) const {
    constexpr std::size_t max_overload_count = 32;
    const auto first = targets.size();
    int best_count = 0;
    for (const auto overload : overloads.first(std::min(overloads.size(), max_overload_count))) {
      if (has_overloads_ && !has_matching_arity(overload)) continue;
      const int count = overloads.size() > 1 ? count_matching_types(overload) : 0;
      if (count > best_count) targets.resize(first);
      if (count >= best_count) targets.push_back(overload);
      best_count = std::max(best_count, count);
    }
  }

  void append_overrides(TypeId type, std::uint64_t name, std::vector<ProcedureRef>& targets) {
    constexpr std::size_t max_subtype_count = 128;
    if (symbols_.get_type(type).subtypes.empty()) return;
    std::vector<TypeId> subtypes = {type};
    for (std::size_t index = 0; index < subtypes.size(); ++index) {
      for (const auto subtype : symbols_.get_type(subtypes[index]).subtypes) {
        if (subtypes.size() == max_subtype_count || targets.size() >= max_target_count) {
          ++links_.statistics.truncated_count;
          return;
        }
        if (std::ranges::contains(subtypes, subtype)) continue;
        subtypes.push_back(subtype);
        append_overloads(symbols_.find_declared_methods(subtype, name), targets);
      }
    }
  }

  /// Divides `probability` by a power of the target count. Returns whether a target was added.
  bool add_targets(std::vector<ProcedureRef> targets, float probability) {
    std::erase_if(targets, [&](ProcedureRef target) { return !get_procedure(target).has_body; });
    for (const auto target : targets) {
      links_.targets.push_back(
          {target, probability / std::pow(static_cast<float>(targets.size()), 0.3F)});
    }
    if (targets.empty()) return false;
    ++(probability == 1 ? links_.statistics.resolved_count : links_.statistics.name_match_count);
    return true;
  }

  bool link_methods(TypeId type, std::uint64_t name, bool is_virtual, float probability = 1) {
    std::vector<ProcedureRef> targets;
    append_overloads(evaluator_.find_methods(type, name), targets);
    // A subclass may declare only other overloads of an inherited method.
    if (targets.empty() && has_overloads_ && name != SymbolTable::constructor_name &&
        !symbols_.get_type(type).bases.empty()) {
      for (const auto ancestor : symbols_.get_ancestors(type)) {
        if (targets.empty())
          append_overloads(symbols_.find_declared_methods(ancestor, name), targets);
      }
    }
    if (is_virtual && !symbols_.find_methods_by_name(name, file_).empty()) {
      append_overrides(type, name, targets);
    }
    return add_targets(std::move(targets), probability);
  }

  bool link_entity(const Entity& callee) {
    if (callee.kind == Kind::procedure) return add_targets({{callee.file, callee.index}}, 1);
    if (callee.kind == Kind::type) {
      // A class without a constructor is resolved too.
      if (!link_methods(callee.index, SymbolTable::constructor_name, false)) {
        ++links_.statistics.resolved_count;
      }
      return true;
    }
    if (callee.kind == Kind::external) ++links_.statistics.external_count;
    return callee.kind == Kind::external;
  }

  void link_include() {
    auto path = ir_.get_operand(call_, 1);
    if (ir_.values[path].opcode == Opcode::concatenation) path = ir_.get_operands(path).back();
    if (!ir_.values[path].is_string) return;
    if (const auto file = symbols_.get_modules().find_module(ir_.get_name(path), file_)) {
      add_targets({{*file, 0}}, 1);
    }
  }

  void link_direct_call() {
    if (family_ == "php" && ir_.get_name(call_) == "include") return link_include();
    if ((has_overloads_ || family_ == "ruby") && ir_.get_operand(call_, 0) == 0) {
      for (auto owner = evaluator_.find_enclosing_class({file_, call_}); owner;) {
        if (link_methods(symbols_.get_type_id(*owner), ir_.get_name_hash(call_), true)) return;
        const auto parent = ir_.classes[owner->index].parent;
        owner = parent < owner->index ? std::optional(ClassRef{file_, parent}) : std::nullopt;
      }
    }
    link_entity(evaluator_.evaluate_callee({file_, call_}));
  }

  void link_method_call() {
    const auto receiver = ir_.get_operand(call_, 0);
    const auto owner = evaluator_.evaluate_value({file_, receiver});
    const auto name = ir_.get_name(call_);
    if (owner.kind == Kind::type) {
      const bool is_constructor =
          name == "__init__" || name == "__construct" || (name == "new" && family_ == "ruby");
      if (is_constructor) return static_cast<void>(link_entity(owner));
      const bool is_virtual = !owner.is_class && ir_.get_name(receiver) != "super";
      if (link_methods(owner.index, ir_.get_name_hash(call_), is_virtual)) return;
      // Go and TypeScript interfaces are structural, so implementations are found by name.
      if (!evaluator_.find_methods(owner.index, ir_.get_name_hash(call_)).empty()) {
        return link_by_name(max_target_count / 2, receiver_match_probability);
      }
    }
    if (owner.kind != Kind::unknown && link_entity(evaluator_.evaluate_callee({file_, call_})))
      return;
    if (link_by_receiver_name(ir_.get_first_version(receiver))) return;
    if (!is_library_method(name)) link_by_name(max_name_match_count, name_match_probability);
  }

  bool link_by_receiver_name(ir::ValueId receiver) {
    static const WordSet generic_names("request response file path url result data string");
    if (symbols_.find_methods_by_name(ir_.get_name_hash(call_), file_).empty()) return false;
    auto name = ir_.get_name(receiver);
    if (ir_.values[receiver].opcode == Opcode::call && name.starts_with("get"))
      name.remove_prefix(3);
    if (generic_names.contains(name)) return false;
    const auto owner =
        symbols_.select_closest(symbols_.find_classes_by_folded_name(name, file_), file_);
    return owner && link_methods(symbols_.get_type_id(*owner), ir_.get_name_hash(call_), true,
                                 receiver_match_probability);
  }

  void link_by_name(std::size_t max_count, float probability) {
    auto candidates = symbols_.find_methods_by_name(ir_.get_name_hash(call_), file_);
    // JavaScript methods are often functions in object literals.
    if (candidates.empty() && family_ == "javascript") {
      candidates = symbols_.find_functions(ir_.get_name_hash(call_), file_);
    }
    std::vector<ProcedureRef> targets;
    if (candidates.size() <= 4 * max_count) {
      std::ranges::copy_if(candidates, std::back_inserter(targets),
                           [&](ProcedureRef candidate) { return has_matching_arity(candidate); });
    }
    if (candidates.size() > 4 * max_count || targets.size() > max_count) {
      ++links_.statistics.truncated_count;
    } else {
      add_targets(std::move(targets), probability);
    }
  }

  const SymbolTable& symbols_;
  std::uint32_t file_;
  const ir::FileIr& ir_;
  std::string_view family_;
  bool has_overloads_;
  Evaluator evaluator_;
  CallLinks links_;
  ir::ValueId call_ = 0;
};

}  // namespace

CallLinks link_calls(const SymbolTable& symbols, std::uint32_t file) {
  return CallLinker(symbols, file).link_file();
}

}  // namespace vulnlore::resolution
