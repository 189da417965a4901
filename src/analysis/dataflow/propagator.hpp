#pragma once

// The transfer functions: where the input in a value goes at each of its uses. They are defined in
// propagate_*.cpp, by topic.

#include <set>
#include <span>
#include <unordered_set>

#include "analysis/dataflow/solver.hpp"
#include "analysis/dataflow/validation.hpp"
#include "analysis/dataflow/view_index.hpp"
#include "analysis/entry_points/entry_points.hpp"

namespace vulnlore::dataflow {

class Propagator {
 public:
  Propagator(const Program& program, const rules::RuleSet& rule_set, WeaknessSet weaknesses);

  TaintGraph propagate_taint(std::span<const entry_points::EntryPoint> entry_points) &&;

 private:
  // propagate_values.cpp
  void add_source(const MatchedSource& source);
  void add_view_sources(std::uint32_t file);
  void visit_use(Use use);
  void visit_variable(ir::ValueId variable);
  void visit_member(ir::ValueId member);
  void visit_element(Use use);
  void visit_pair(Use use);
  void visit_aggregate(Use use);
  void visit_concatenation(Use use);
  void visit_operation(Use use);
  void visit_store(Use use);
  void visit_exit(ir::ValueId exit);
  void add_exported_return_hit(ir::ValueId exit);
  void add_transfer(const Transfer& transfer) { solver_.add_transfer(fact_id_, transfer); }
  void add_hit(ir::ValueId sink, rules::Weakness weakness, float probability,
               bool is_inferred = false) {
    solver_.add_hit({fact_id_, sink, weakness, probability, is_inferred});
  }
  void add_hit(ir::ValueId sink, const rules::SinkRule& rule, float probability = 1);
  bool is_tested_or_returned(ir::ValueId value, int depth);
  void add_inferred_hit(ir::ValueId sink, Syntax syntax);
  [[nodiscard]] const ir::Value& get_value(ir::ValueId id) const { return ir_->values[id]; }
  [[nodiscard]] ValueRef make_reference(ir::ValueId id) const { return {file_, id}; }

  // propagate_calls.cpp
  void visit_call(Use use);
  [[nodiscard]] bool is_fixed_command(const rules::SinkRule& sink) const;
  bool add_sink_hits(Use use, const MatchedRules& matched);
  void enter_callee(Use use, const resolution::CallTarget& target);
  void enter_parameter(ir::ValueId call, const resolution::CallTarget& target, Transfer transfer);
  void add_exit(std::uint32_t slot, Label label);
  void return_to_call_site(const CallSite& site, const Exit& exit);
  void return_to_callers(ir::ValueId site, std::uint32_t slot);
  [[nodiscard]] ir::ValueId find_returned_value(ValueRef call, std::uint32_t slot);
  Filter get_call_filter(ValueRef call);

  // propagate_library_calls.cpp
  void apply_propagator(Use use, const rules::PropagatorRule& rule, const Filter& filter);
  void visit_library_receiver(ir::ValueId call, Transfer transfer);
  void visit_library_argument(Use use, Transfer transfer);
  void visit_mutation(Use use, Transfer transfer);
  void enter_callbacks(ir::ValueId call, float probability);
  /// Returns the keyword's label if `fact_` is a keyword argument, otherwise `fact_.label`.
  [[nodiscard]] Label get_argument_label() const;

  // propagate_storage.cpp
  void store_in_object(ir::ValueId site, ir::ValueId object, Label field, Transfer transfer);
  void store_in_field(ir::ValueId site, ValueRef object, Label field, Transfer transfer);
  void store_in_views(ir::ValueId site, Label variable, Label label);
  void pass_to_views(Use use);
  void store_in_global(ir::ValueId variable);
  void taint_reads(ir::ValueId site, std::uint32_t file, std::span<const ir::ValueId> reads,
                   Transfer transfer);

  const Program& program_;
  ValueIndex index_;
  RuleMatcher matcher_;
  ValidationAnalyzer validation_{program_, matcher_};
  ViewIndex views_;
  Solver solver_;
  /// Entry points whose returned string is the response body.
  std::set<ProcedureRef> html_handlers_;
  std::set<ProcedureRef> exported_procedures_;
  /// The fields that a context has stored input in, which need to be followed only once.
  std::unordered_set<std::uint64_t> stored_fields_;

  // The fact being visited.
  FactId fact_id_ = no_fact;
  Fact fact_;
  std::uint32_t file_ = 0;
  const ir::FileIr* ir_ = nullptr;
  std::string_view family_;
};

}  // namespace vulnlore::dataflow
