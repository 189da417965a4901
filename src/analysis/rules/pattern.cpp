#include "analysis/rules/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "analysis/resolution/evaluator.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace vulnlore::rules {
namespace {

using ir::Opcode;
using resolution::ValueRef;
using Segments = std::span<const Glob>;

/// Matches `text` case-insensitively with the lower-case `glob`, in which `*` is a wildcard.
bool matches_alternative(std::string_view glob, std::string_view text) {
  constexpr auto npos = std::string_view::npos;
  std::size_t glob_offset = 0;
  std::size_t star_offset = npos;
  std::size_t resume_offset = 0;
  for (std::size_t offset = 0; offset < text.size();) {
    if (glob_offset < glob.size() && glob[glob_offset] == '*') {
      star_offset = glob_offset++;
      resume_offset = offset;
    } else if (glob_offset < glob.size() && glob[glob_offset] == to_lower(text[offset])) {
      ++glob_offset;
      ++offset;
    } else if (star_offset != npos) {
      glob_offset = star_offset + 1;
      offset = ++resume_offset;
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*', glob_offset) == npos;
}

/// Matches the components of a module path from the last one backwards.
bool matches_module(Segments segments, std::string_view path) {
  if (path.starts_with("node:")) path.remove_prefix(5);
  if (path == "fs/promises" && segments.back().matches("fs")) return segments.size() == 1;
  for (auto components = split_text(path, '/'); !segments.empty(); components.pop_back()) {
    if (components.empty()) return false;
    const auto name = components.back();
    if (name.size() > 1 && name[0] == 'v' && is_digit(name[1])) continue;
    if (!segments.back().matches(name) &&
        !segments.back().matches(name.substr(0, name.find('.')))) {
      return false;
    }
    segments = segments.first(segments.size() - 1);
  }
  return true;
}

/// Returns the import or member that the direct `call` is bound to, or 0.
ir::ValueId find_callee(const ir::FileIr& file, ir::ValueId call) {
  constexpr int max_step_count = 4;
  auto callee = file.get_operand(call, 0);
  for (int step = 0; step < max_step_count; ++step) {
    callee = file.get_first_version(callee);
    const auto opcode = file.values[callee].opcode;
    if (opcode == Opcode::import || opcode == Opcode::member) return callee;
    const bool is_wrapper = opcode == Opcode::call && file.get_name(callee) == "promisify";
    if (opcode != Opcode::variable && opcode != Opcode::generic && !is_wrapper) return 0;
    callee = file.get_operand(callee, is_wrapper ? 1 : 0);
  }
  return 0;
}

class Matcher {
 public:
  explicit Matcher(const resolution::Program& program)
      : program_(program), evaluator_(program.get_symbols()) {}

  /// Matches `qualifiers` with the receiver or module of `value`.
  bool matches_qualifiers(Segments qualifiers, ValueRef value) {
    if (qualifiers.empty()) return true;
    const auto& ir = program_.get_ir(value.file);
    const auto& definition = ir.values[value.index];
    const auto operand = ir.get_operand(value.index, 0);
    switch (definition.opcode) {
      case Opcode::import:
        return matches_module(qualifiers, ir.get_name(operand));
      case Opcode::call:
        return definition.is_direct ? matches_direct_call(qualifiers, value)
                                    : matches_receiver(qualifiers, {value.file, operand});
      case Opcode::member:
      case Opcode::store:
        return matches_receiver(qualifiers, {value.file, operand});
      default:
        return false;
    }
  }

  bool matches_receiver(Segments segments, ValueRef value) {
    if (segments.size() == 1 && segments[0].matches("")) return true;
    if (value.index == 0 || ++step_count_ > max_step_count) return false;
    const auto& ir = program_.get_ir(value.file);
    value.index = ir.get_first_version(value.index);
    const auto& definition = ir.values[value.index];
    if (matches_own_name(segments, value)) return true;
    if (definition.opcode == Opcode::generic || definition.opcode == Opcode::merge) {
      return std::ranges::any_of(ir.get_operands(value.index), [&](ir::ValueId operand) {
        return matches_receiver(segments, {value.file, operand});
      });
    }
    if (definition.opcode == Opcode::self && definition.index != ir::no_index) {
      return matches_class(segments, {value.file, definition.index});
    }
    if (definition.opcode == Opcode::element) {
      return matches_receiver(segments, {value.file, ir.get_operand(value.index, 0)});
    }
    if (definition.opcode == Opcode::call && matches_factory(segments, value)) return true;
    const auto declaration = evaluator_.find_declaration(value);
    if (declaration.entity.kind == resolution::Entity::Kind::type) {
      return matches_class(segments,
                           program_.get_symbols().get_type(declaration.entity.index).definition);
    }
    return matches_receiver(segments, declaration.type) ||
           matches_receiver(segments, declaration.value);
  }

 private:
  static constexpr int max_step_count = 48;

  bool matches_own_name(Segments segments, ValueRef value) {
    const auto& ir = program_.get_ir(value.file);
    const auto& definition = ir.values[value.index];
    if (definition.opcode == Opcode::import && definition.name == 0) {
      return matches_module(segments, ir.get_name(ir.get_operand(value.index, 0)));
    }
    if (definition.opcode == Opcode::literal || definition.name == 0) return false;
    const auto& last = segments.back();
    const auto name = get_pattern_name(ir, value.index);
    const auto bare_name = name.substr(std::min(name.find_first_not_of("$@_#"), name.size()));
    const bool is_match = last.matches(name) ||
                          (bare_name.size() < name.size() && last.matches(bare_name)) ||
                          (definition.opcode == Opcode::self && last.matches("self"));
    return is_match && matches_qualifiers(segments.first(segments.size() - 1), value);
  }

  /// `Command::new(..)`, `Net::HTTP.new(..)` and `axios.create(..)` match as their class or module.
  bool matches_factory(Segments segments, ValueRef call) {
    const auto& ir = program_.get_ir(call.file);
    const auto name = ir.get_name(call.index);
    const ValueRef receiver{call.file, ir.get_operand(call.index, 0)};
    if (ir.values[call.index].is_direct) {
      return program_.get_value(program_.find_definition(receiver)).opcode == Opcode::import &&
             matches_receiver(segments, receiver);
    }
    return (name == "new" || name == "create" || name == "getInstance" || name == "newInstance") &&
           matches_receiver(segments, receiver);
  }

  bool matches_direct_call(Segments qualifiers, ValueRef call) {
    const auto& ir = program_.get_ir(call.file);
    const auto callee = find_callee(ir, call.index);
    if (callee != 0) return matches_qualifiers(qualifiers, {call.file, callee});
    // A call without a receiver may invoke an inherited method of the enclosing class.
    const auto family = program_.get_files()[call.file].family;
    if (family != "java" && family != "csharp" && family != "ruby") return false;
    const auto owner = evaluator_.find_enclosing_class(call);
    return owner && !qualifiers.back().matches("") && matches_class(qualifiers, *owner);
  }

  bool matches_class(Segments segments, resolution::ClassRef type) {
    const auto& definition = program_.get_class(type);
    if (segments.size() == 1 &&
        segments[0].matches(program_.get_ir(type.file).get_string(definition.name))) {
      return true;
    }
    return std::ranges::any_of(definition.bases, [&](ir::ValueId base) {
      return matches_receiver(segments, {type.file, base});
    });
  }

  const resolution::Program& program_;
  resolution::Evaluator evaluator_;
  int step_count_ = 0;
};

}  // namespace

Glob::Glob(std::string_view text) {
  if (text.empty()) return;
  for (const auto alternative : split_text(text, '|'))
    alternatives_.push_back(to_lower(alternative));
}

bool Glob::matches(std::string_view text) const {
  return std::ranges::any_of(alternatives_, [&](const std::string& alternative) {
    return matches_alternative(alternative, text);
  });
}

Pattern::Pattern(std::string_view text) {
  for (const auto segment : split_text(text, '.')) {
    const auto& alternatives = segments_.emplace_back(segment).get_alternatives();
    if (alternatives.empty() || std::ranges::contains(alternatives, "") ||
        segment.find_first_of(" \t\r\n") != std::string_view::npos) {
      throw Error(fmt::format(
          "invalid pattern '{}': expected names between '.' and '|', without whitespace", text));
    }
  }
}

bool Pattern::matches(const resolution::Program& program, ValueRef value) const {
  const auto& ir = program.get_ir(value.file);
  if (segments_.empty() || !segments_.back().matches(get_pattern_name(ir, value.index)))
    return false;
  const auto& definition = ir.values[value.index];
  if (segments_.size() > 1) {
    return Matcher(program).matches_qualifiers(Segments(segments_).first(segments_.size() - 1),
                                               value);
  }
  if (definition.opcode == Opcode::call) return definition.is_direct;
  return definition.opcode != Opcode::member && definition.opcode != Opcode::store;
}

bool Pattern::matches_receiver(const resolution::Program& program, ValueRef value) const {
  return !segments_.empty() && Matcher(program).matches_receiver(segments_, value);
}

void PatternIndex::add_pattern(const Pattern& pattern, std::uint32_t id) {
  for (const auto& alternative : pattern.get_segments().back().get_alternatives()) {
    if (alternative.contains('*')) {
      wildcards_.emplace_back(alternative, id);
    } else {
      ids_by_name_[alternative].push_back(id);
    }
  }
}

std::vector<std::uint32_t> PatternIndex::find_candidates(std::string_view name) const {
  std::vector<std::uint32_t> ids;
  const auto folded = to_lower(name);
  if (const auto entry = ids_by_name_.find(folded); entry != ids_by_name_.end())
    ids = entry->second;
  for (const auto& [glob, id] : wildcards_) {
    if (matches_alternative(glob, folded)) ids.push_back(id);
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

std::string_view get_pattern_name(const ir::FileIr& file, ir::ValueId value) {
  const auto& definition = file.values[value];
  const auto callee =
      definition.opcode == Opcode::call && definition.is_direct ? find_callee(file, value) : 0;
  return file.get_name(file.values[callee].name != 0 ? callee : value);
}

}  // namespace vulnlore::rules
