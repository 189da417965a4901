#include "analysis/resolution/program.hpp"

#include <utility>

#include "analysis/resolution/call_linker.hpp"
#include "analysis/resolution/evaluator.hpp"
#include "analysis/resolution/symbol_table.hpp"
#include "base/parallel.hpp"

namespace vulnlore::resolution {
namespace {

/// Evaluates `value`, taking a JavaScript module for its default export.
Entity evaluate_default_export(const SymbolTable& symbols, ValueRef value) {
  Evaluator evaluator(symbols);
  const auto entity = evaluator.evaluate_value(value);
  if (entity.kind != Entity::Kind::module) return entity;
  const auto main = symbols.find_binding(ir::hash_name("default"), entity.file);
  return main ? evaluator.evaluate_value(*main) : entity;
}

void link_base_classes(SymbolTable& symbols) {
  const auto files = symbols.get_files();
  std::vector<std::vector<std::pair<TypeId, TypeId>>> edges(files.size());
  run_in_parallel(files.size(), [&](std::size_t index) {
    const auto file = static_cast<std::uint32_t>(index);
    for (std::uint32_t type = 0; type < files[file].ir.classes.size(); ++type) {
      for (const auto base : files[file].ir.classes[type].bases) {
        const auto entity = evaluate_default_export(symbols, {file, base});
        if (entity.kind != Entity::Kind::type) continue;
        edges[file].emplace_back(symbols.get_type_id({file, type}), entity.index);
      }
    }
  });
  for (const auto& file_edges : edges) {
    for (const auto& [type, base] : file_edges) symbols.add_base(type, base);
  }
}

std::uint64_t hash_unqualified_name(std::string_view name) {
  return ir::hash_name(name.substr(name.find_last_of(".:\\/") + 1));
}

}  // namespace

struct Program::FileLinks {
  CallLinks calls;
  /// Indexed by procedure.
  std::vector<std::vector<Caller>> callers;
};

Program::Program(std::vector<ProgramFile> files)
    : files_(std::move(files)),
      symbols_(std::make_unique<SymbolTable>(files_)),
      links_(files_.size()) {
  link_base_classes(*symbols_);
  run_in_parallel(files_.size(), [&](std::size_t file) {
    links_[file].calls = link_calls(*symbols_, file);
    links_[file].callers.resize(files_[file].ir.procedures.size());
  });
  link_callers();
}

Program::Program(Program&&) noexcept = default;
Program::~Program() = default;

void Program::link_callers() {
  for (std::uint32_t file = 0; file < files_.size(); ++file) {
    for (ir::ValueId call = 0; call < files_[file].ir.values.size(); ++call) {
      for (const auto& [procedure, probability] : get_targets({file, call})) {
        links_[procedure.file].callers[procedure.index].push_back({{file, call}, probability});
      }
    }
    const auto& counts = links_[file].calls.statistics;
    statistics_.call_count += counts.call_count;
    statistics_.resolved_count += counts.resolved_count;
    statistics_.name_match_count += counts.name_match_count;
    statistics_.external_count += counts.external_count;
    statistics_.truncated_count += counts.truncated_count;
  }
}

std::span<const CallTarget> Program::get_targets(ValueRef call) const {
  const auto& calls = links_[call.file].calls;
  const auto start = calls.target_starts[call.index];
  return std::span(calls.targets).subspan(start, calls.target_starts[call.index + 1] - start);
}

std::span<const Caller> Program::get_callers(ProcedureRef procedure) const {
  return links_[procedure.file].callers[procedure.index];
}

ValueRef Program::find_definition(ValueRef value) const {
  constexpr int max_step_count = 16;
  Evaluator evaluator(*symbols_);
  for (int step = 0; step < max_step_count && get_value(value).opcode != ir::Opcode::call; ++step) {
    const auto next = evaluator.find_declaration(value).value;
    if (next.index == 0) break;
    value = next;
  }
  return value;
}

std::optional<ProcedureRef> Program::find_procedure(ValueRef value) const {
  const auto entity = evaluate_default_export(*symbols_, value);
  if (entity.kind == Entity::Kind::procedure) return ProcedureRef{entity.file, entity.index};
  if (get_value(value).opcode != ir::Opcode::member || entity.kind != Entity::Kind::unknown) {
    return std::nullopt;
  }
  // A method of a receiver whose type is unknown is identified by a unique name.
  const auto name = get_ir(value.file).get_name_hash(value.index);
  auto candidates = symbols_->find_methods_by_name(name, value.file);
  if (candidates.empty()) candidates = symbols_->find_functions(name, value.file);
  return candidates.size() == 1 ? std::optional(candidates.front()) : std::nullopt;
}

std::optional<ClassRef> Program::find_class(ValueRef value) const {
  const auto entity = evaluate_default_export(*symbols_, value);
  if (entity.kind != Entity::Kind::type) return std::nullopt;
  return symbols_->get_type(entity.index).definition;
}

std::optional<ClassRef> Program::find_class(std::string_view name, std::uint32_t file) const {
  return symbols_->select_closest(symbols_->find_classes(hash_unqualified_name(name), file), file);
}

std::optional<ProcedureRef> Program::find_function(std::string_view name,
                                                   std::uint32_t file) const {
  return symbols_->select_closest(symbols_->find_functions(hash_unqualified_name(name), file),
                                  file);
}

std::optional<ProcedureRef> Program::find_method(ClassRef type, std::string_view name) const {
  const auto methods =
      Evaluator(*symbols_).find_methods(symbols_->get_type_id(type), ir::hash_name(name));
  return methods.empty() ? std::nullopt : std::optional(methods.front());
}

std::span<const ClassRef> Program::get_base_classes(ClassRef type) const {
  return symbols_->get_type(symbols_->get_type_id(type)).base_classes;
}

}  // namespace vulnlore::resolution
