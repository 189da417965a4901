#include "analysis/dataflow/validation.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text.hpp"

namespace vulnlore::dataflow {
namespace {

using ir::Opcode;
using rules::all_weaknesses;
using rules::Glob;
using rules::make_weakness_set;
using rules::Weakness;

constexpr auto path_weaknesses =
    make_weakness_set(Weakness::path_traversal, Weakness::file_inclusion);
constexpr auto memory_weaknesses =
    make_weakness_set(Weakness::buffer_overflow, Weakness::array_index);
constexpr int max_derivation_depth = 6;

/// Whether `predicate` holds for `id` or for a value that it is computed from.
bool has_origin(const ir::FileIr& ir, ir::ValueId id, const auto& predicate, int depth = 0) {
  id = ir.get_first_version(id);
  if (id == 0 || depth > max_derivation_depth) return false;
  return predicate(id) ||
         std::ranges::any_of(ir.get_operands(id) | std::views::take(3), [&](ir::ValueId operand) {
           return has_origin(ir, operand, predicate, depth + 1);
         });
}

bool is_constant(const Program& program, ValueRef value) {
  const auto& definition = program.get_value(program.find_definition(value));
  const auto name = program.get_ir(value.file).get_name(value.index);
  return definition.opcode == Opcode::literal || definition.opcode == Opcode::aggregate ||
         (!name.empty() && std::ranges::none_of(name, is_lower) && !name.starts_with('$'));
}

/// Whether `call` compares path strings by a prefix without a trailing separator, which accepts
/// "/srv/files-private" for "/srv/files".
bool is_partial_prefix_test(const ir::FileIr& ir, ir::ValueId call) {
  static const Glob path_strings("getCanonicalPath|getAbsolutePath");
  static const Glob separators("*separator*|*/|*\\");
  const auto has_part = [&](std::size_t position, const Glob& glob) {
    return has_origin(ir, ir.get_operand(call, position),
                      [&](ir::ValueId id) { return glob.matches(ir.get_name(id)); });
  };
  return ir.get_name(call) == "startsWith" && has_part(0, path_strings) && !has_part(1, separators);
}

/// Whether the only strings that match `pattern` are free of metacharacters.
bool is_strict_regex(std::string_view pattern, bool is_anchored) {
  is_anchored |= (pattern.substr(0, 3).contains('^') || pattern.contains("\\A")) &&
                 (pattern.contains('$') || pattern.contains("\\z") || pattern.contains("\\Z"));
  const auto unescaped = replace_all(pattern, "\\.", "");
  return is_anchored &&
         std::ranges::none_of(std::array{".*", ".+", ".{", "[^", "\\S"},
                              [&](const char* text) { return unescaped.contains(text); });
}

}  // namespace

Filter ValidationAnalyzer::get_filter(ValueRef version) {
  const auto [entry, is_new] = filters_.try_emplace(pack_reference(version));
  if (!is_new) return entry->second;
  const auto& value = program_.get_value(version);
  const ValueRef condition{version.file,
                           program_.get_ir(version.file).get_operand(version.index, 1)};
  Test test{.condition = condition, .position = value.index, .is_indirect = value.is_indirect};
  if (value.opcode == Opcode::check) test.result = static_cast<bool>(value.is_true);
  return entry->second = evaluate_test(test, 0);
}

Filter ValidationAnalyzer::evaluate_test(const Test& test, int depth) {
  switch (program_.get_value(test.condition).opcode) {
    case Opcode::element:
      return {.removed = test.result == true ? get_allow_list_effect(test) : 0};
    case Opcode::operation:
      return evaluate_operation(test);
    case Opcode::call:
      return evaluate_call(test, depth);
    default:
      return {};
  }
}

WeaknessSet ValidationAnalyzer::get_allow_list_effect(const Test& test) const {
  static const Glob host_parts("*host|*hostname|netloc|origin|*authority|host_str|*url_host");
  static const Glob path_parts(
      "*canonical*|realpath|abspath|resolve|common*|parent*|dirname|getparent*");
  static const Glob conversions("*lower*|*upper*|*trim*|strip|to_s|to_sym|tostring|str|as_str");
  const auto& ir = program_.get_ir(test.condition.file);
  const auto subject = ir.get_operand(test.condition.index, test.position);
  const auto has_part = [&](const Glob& parts) {
    return has_origin(ir, subject, [&](ir::ValueId id) {
      return ir.values[id].opcode != Opcode::variable && parts.matches(ir.get_name(id));
    });
  };
  if (!test.is_indirect) return all_weaknesses;
  if (has_part(host_parts)) return url_weaknesses;
  if (has_part(path_parts)) return path_weaknesses;
  return conversions.matches(ir.get_name(subject)) ? all_weaknesses : 0;
}

std::optional<Filter> ValidationAnalyzer::evaluate_regex(const Test& test) const {
  static const Glob match_functions(
      "test|match|matches|match?|fullmatch|preg_match|matchstring|ismatch|is_match|matcher|=~|"
      "search");
  const auto& ir = program_.get_ir(test.condition.file);
  const auto name = ir.get_name(test.condition.index);
  if (!match_functions.matches(name)) return std::nullopt;
  for (std::uint32_t position = 0; position < 3; ++position) {
    auto regex = program_.find_definition(
        {test.condition.file, ir.get_operand(test.condition.index, position)});
    // `re.compile(pattern)`, or `Regex::new(pattern).unwrap()`
    for (int step = 0; step < 2 && program_.get_value(regex).opcode == Opcode::call; ++step) {
      const auto operands = program_.get_ir(regex.file).get_operands(regex.index);
      regex = program_.find_definition({regex.file, operands[operands.size() > 1 ? 1 : 0]});
    }
    if (position == test.position || !program_.get_value(regex).is_string) continue;
    const auto pattern = program_.get_ir(regex.file).get_name(regex.index);
    const bool is_anchored = name == "fullmatch" || name == "matches" || name == "matcher";
    Filter filter;
    const bool finds_other_characters = pattern.contains("[^") && !pattern.starts_with('^');
    if ((test.result == true && is_strict_regex(pattern, is_anchored)) ||
        (test.result == false && finds_other_characters)) {
      filter.add_weaknesses(get_allow_list_effect(test));
    } else if (test.result == false && (pattern.contains("\\.\\.") || pattern.contains("\\.{2}"))) {
      filter.add_weaknesses(path_weaknesses, 0.7F);
    }
    return filter;
  }
  return std::nullopt;
}

Filter ValidationAnalyzer::evaluate_operation(const Test& test) const {
  const auto& ir = program_.get_ir(test.condition.file);
  const auto name = ir.get_name(test.condition.index);
  const ValueRef other{test.condition.file,
                       ir.get_operand(test.condition.index, 1 - test.position)};
  if (name == "=~") return evaluate_regex(test).value_or(Filter{});
  if (name == "in") {
    if (test.position == 0)
      return {.removed = test.result == true ? get_allow_list_effect(test) : 0};
    const bool excludes_traversal = test.result == false && ir.get_name(other.index).contains("..");
    return {.removed = excludes_traversal ? path_weaknesses : 0};
  }
  if (name == "==" || name == "!=") {
    if (test.result != (name == "==")) return {};
    const auto effect = get_allow_list_effect(test);
    if (is_constant(program_, other) || effect != all_weaknesses) return {.removed = effect};
    // `name == basename(name)`
    return {.removed = Glob("base*|name|getname|getfilename").matches(ir.get_name(other.index))
                           ? path_weaknesses
                           : 0};
  }
  const bool is_upper_bound = (name.starts_with('<') == (test.position == 0)) == test.result;
  const auto bound = ir.get_name(other.index);
  const bool is_sign_test = bound == "0" || bound == "1" || bound == "-1";
  return {.removed = is_upper_bound && !is_sign_test ? memory_weaknesses : 0};
}

Filter ValidationAnalyzer::evaluate_call(const Test& test, int depth) {
  if (const auto filter = evaluate_regex(test)) return *filter;
  Filter filter;
  if (test.result == true &&
      is_partial_prefix_test(program_.get_ir(test.condition.file), test.condition.index)) {
    filter.add_weaknesses(path_weaknesses, 0.3F);
    return filter;
  }
  for (const auto* rule : matcher_.match_rules(test.condition).validators) {
    if (rule->result != test.result || !contains_operand(rule->operands, test.position)) continue;
    // A test of a path that was built from the input says nothing about its use as a URL.
    const auto applicable =
        get_allow_list_effect(test) | (rule->weaknesses == all_weaknesses ? 0 : ~url_weaknesses);
    filter.add_weaknesses(rule->weaknesses & applicable, rule->probability);
  }
  const auto targets = program_.get_targets(test.condition);
  if (depth < 2 && targets.size() == 1 && test.position > 0) {
    filter.add_filter(evaluate_callee(test, targets.front().procedure, depth));
  }
  return filter;
}

/// A short function of the program with a validator's name proves what the tests in its body do.
Filter ValidationAnalyzer::evaluate_callee(const Test& test, ProcedureRef callee, int depth) {
  static const Glob validator_names(
      "*valid*|*safe*|*allow*|*permit*|*trusted*|check*|assert*|ensure*|verify*|require*|*within*|"
      "*inside*|*local*|*internal*|*whitelist*|*known*|*supported*");
  static const Glob inverted_names(
      "*invalid*|*unsafe*|*disallow*|*untrusted*|*outside*|*traversal*");
  constexpr ir::ValueId max_value_count = 150;
  const auto& ir = program_.get_ir(callee.file);
  const auto& procedure = ir.procedures[callee.index];
  const auto name = ir.get_string(procedure.name);
  const bool is_inverted = inverted_names.matches(name);
  if ((!is_inverted && !validator_names.matches(name)) || test.result == is_inverted ||
      test.position > procedure.parameters.size() ||
      procedure.end_value - procedure.first_value > max_value_count) {
    return {};
  }
  const auto parameter = procedure.parameters[test.position - 1].value;
  Filter filter;
  for (auto id = procedure.first_value; id < procedure.end_value; ++id) {
    const auto opcode = ir.values[id].opcode;
    if (opcode != Opcode::call && opcode != Opcode::operation && opcode != Opcode::element)
      continue;
    for (std::uint32_t position = opcode == Opcode::element ? 1 : 0; position < 3; ++position) {
      const auto operand = ir.get_operand(id, position);
      if (!has_origin(ir, operand, [&](ir::ValueId origin) { return origin == parameter; }))
        continue;
      const auto other = ir.get_operand(id, position == 0 ? 1 : 0);
      // A comparison with null or "" only rejects a missing value.
      if (opcode == Opcode::operation && ir.values[other].opcode == Opcode::literal &&
          (!ir.values[other].is_string || ir.get_name(other).empty())) {
        continue;
      }
      for (const bool result : {true, false}) {
        const bool is_indirect = test.is_indirect || ir.get_first_version(operand) != parameter;
        filter.add_filter(
            evaluate_test({{callee.file, id}, position, result, is_indirect}, depth + 1));
      }
    }
  }
  return filter;
}

}  // namespace vulnlore::dataflow
