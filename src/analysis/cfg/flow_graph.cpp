#include "analysis/cfg/flow_graph.hpp"

#include <algorithm>
#include <map>

#include "base/words.hpp"

namespace vulnlore::cfg {
namespace {

using Index = syntax::FunctionTree::Index;

const WordSet elif_keywords("elif elsif elseif");
const WordSet finally_keywords("finally ensure");
const WordSet continue_keywords("continue next redo");
/// The `Language::family` ids with case fall-through, and with `break` only for loops.
const WordSet fall_through_families("c java javascript php csharp");
const WordSet loop_only_break_families("python rust ruby");

/// The predecessor statements of a program point, and the number of paths that reach it.
struct Flow {
  std::vector<std::uint32_t> predecessors;
  double path_count = 0;

  void merge(Flow other) {
    constexpr double max_path_count = 1e300;
    if (other.predecessors.size() > predecessors.size()) predecessors.swap(other.predecessors);
    predecessors.insert(predecessors.end(), other.predecessors.begin(), other.predecessors.end());
    path_count = std::min(path_count + other.path_count, max_path_count);
  }
};

/// A loop, switch or labeled statement that `break` can exit.
struct BreakTarget {
  syntax::NodeCategory category;
  std::string_view label;
  Flow break_flow;
  Flow continue_flow;
  /// For a switch: the flow that reaches each case label.
  Flow case_flow;
  bool has_default = false;
};

class FlowGraphBuilder {
 public:
  explicit FlowGraphBuilder(const syntax::FunctionTree& syntax) : syntax_(syntax) {}

  FlowGraph build() && {
    flow_.path_count = 1;
    add_statement();
    visit_range(0, syntax_.size());
    flow_.merge(std::move(exit_flow_));
    for (auto& [label, flow] : pending_gotos_) flow_.merge(std::move(flow));
    graph_.path_count = flow_.path_count + back_edge_path_count_;
    add_statement();
    return std::move(graph_);
  }

 private:
  Flow take_flow() { return std::exchange(flow_, {}); }

  void add_edges(const Flow& flow, std::uint32_t statement) {
    for (const auto predecessor : flow.predecessors)
      graph_.edges.emplace_back(predecessor, statement);
  }

  std::uint32_t add_statement() {
    add_edges(flow_, graph_.statement_count);
    flow_.predecessors = {graph_.statement_count};
    return graph_.statement_count++;
  }

  void visit_range(Index first, Index end) {
    for (auto node = first; node < end; node = syntax_.get_subtree_end(node)) visit_node(node);
  }
  void visit_children(Index node) { visit_range(node + 1, syntax_.get_subtree_end(node)); }

  void visit_node(Index node) {
    using enum syntax::NodeCategory;
    const auto category = syntax_.get_category(node);
    if (syntax::is_token(category) || category == lambda || category == container) return;
    if (category == function && std::exchange(is_inside_function_, true)) return;
    if (syntax_.is_executable(node)) return visit_statement(node);
    if (category == case_label ||
        (category == block && syntax_.get_parent_category(node) == selection &&
         syntax_.get_token(node) == "else"))
      enter_case(node);
    if (syntax_.is_label(node)) return visit_label(node);
    if (category == block && syntax_.has_child(node, handler)) return visit_try(node);
    if (category == declaration) {
      add_statement();
    } else {
      visit_children(node);
    }
  }

  void visit_statement(Index node) {
    using enum syntax::NodeCategory;
    const auto category = syntax_.get_category(node);
    const bool is_try = syntax_.get_token(node) == "try" || syntax_.has_child(node, handler);
    const bool is_else_if = category == branch && syntax_.get_previous_token(node) == "else";
    const bool increases_nesting =
        is_try || category == branch || category == loop || category == selection;
    const auto outer_nesting =
        std::exchange(nesting_, nesting_ + (increases_nesting && !is_else_if ? 1 : 0));
    graph_.max_nesting = std::max(graph_.max_nesting, nesting_);
    const auto statement_index = add_statement();
    if (category == branch) visit_branch(node);
    if (category == loop) visit_loop(node, statement_index);
    if (category == selection) visit_selection(node);
    if (category == jump) visit_jump(node);
    if (category == exit) exit_flow_.merge(take_flow());
    if (is_try) visit_try(node);
    if (category == statement && !is_try) visit_blocks(node);
    nesting_ = outer_nesting;
  }

  /// Visits the child blocks of a statement such as `synchronized` or `with`.
  void visit_blocks(Index node) {
    for (auto child = node + 1; child < syntax_.get_subtree_end(node);
         child = syntax_.get_subtree_end(child)) {
      if (syntax_.get_category(child) == syntax::NodeCategory::block) visit_node(child);
    }
  }

  void visit_branch(Index node) {
    Flow else_flow = flow_;
    Flow merged_flow;
    for (auto child = node + 1; child < syntax_.get_subtree_end(node);) {
      const bool is_elif = syntax_.get_category(child) == syntax::NodeCategory::branch &&
                           elif_keywords.contains(syntax_.get_token(child));
      if (is_elif || syntax_.get_token(child) == "else") {
        merged_flow.merge(std::exchange(flow_, std::exchange(else_flow, {})));
      }
      if (is_elif) {
        add_statement();
        else_flow = flow_;
        ++child;  // The children of `elif` are visited as children of the `if`.
      } else {
        visit_node(std::exchange(child, syntax_.get_subtree_end(child)));
      }
    }
    flow_.merge(std::move(merged_flow));
    flow_.merge(std::move(else_flow));
  }

  void visit_loop(Index node, std::uint32_t head) {
    const auto end = syntax_.get_subtree_end(node);
    auto last = node + 1;
    while (last < end && syntax_.get_token(last) != "else") last = syntax_.get_subtree_end(last);
    const double bypass_path_count = flow_.path_count;
    targets_.push_back(
        {syntax::NodeCategory::loop, labeled_node_ == node ? syntax_.get_token(node - 2) : ""});
    visit_range(node + 1, last);
    auto loop = pop_target();
    flow_.merge(std::move(loop.continue_flow));
    const bool is_do_while = syntax_.get_token(node) == "do";
    if (is_do_while) add_statement();
    add_edges(flow_, head);
    if (!is_do_while) flow_ = {{head}, flow_.path_count + bypass_path_count};
    visit_range(last, end);  // Python's loop `else` clause, which `break` bypasses.
    flow_.merge(std::move(loop.break_flow));
  }

  void visit_selection(Index node) {
    targets_.push_back({.category = syntax::NodeCategory::selection, .case_flow = take_flow()});
    visit_children(node);
    auto selection = pop_target();
    flow_.merge(std::move(selection.break_flow));
    if (!selection.has_default) flow_.merge(std::move(selection.case_flow));
  }

  void enter_case(Index node) {
    auto* selection = find_innermost_target(
        [](auto& candidate) { return candidate.category == syntax::NodeCategory::selection; });
    if (selection == nullptr) return;
    const auto first = syntax_.get_token(node);
    const bool falls_through = fall_through_families.contains(syntax_.get_language().family) &&
                               (first == "case" || first == "default") &&
                               syntax_.get_token(syntax_.get_subtree_end(node)) != "->";
    if (!falls_through && syntax_.get_previous_token(node) != "fallthrough")
      selection->break_flow.merge(take_flow());
    selection->has_default |= first == "else" || syntax_.is_default(node);
    flow_.merge(selection->case_flow);
    add_statement();
  }

  /// Each handler's predecessor is the start of the `try` statement.
  void visit_try(Index node) {
    const Flow throw_flow = flow_;
    Flow handler_flow;
    for (auto child = node + 1; child < syntax_.get_subtree_end(node);
         child = syntax_.get_subtree_end(child)) {
      if (syntax_.get_category(child) == syntax::NodeCategory::handler) {
        auto normal_flow = std::exchange(flow_, throw_flow);
        add_statement();
        visit_children(child);
        handler_flow.merge(std::exchange(flow_, std::move(normal_flow)));
      } else {
        if (finally_keywords.contains(syntax_.get_token(child)))
          flow_.merge(std::exchange(handler_flow, {}));
        visit_node(child);
      }
    }
    flow_.merge(std::move(handler_flow));
  }

  void visit_label(Index node) {
    const auto label = syntax_.get_token(node);
    if (auto jumps = pending_gotos_.extract(label)) flow_.merge(std::move(jumps.mapped()));
    labels_[label] = add_statement();
    labeled_node_ = node + 3;
    targets_.push_back({syntax::NodeCategory::statement, label});
    visit_children(node);
    flow_.merge(pop_target().break_flow);
  }

  void visit_jump(Index node) {
    const auto jump_keyword = syntax_.get_token(node);
    const bool is_named = jump_keyword != "yield" && node + 2 < syntax_.get_subtree_end(node) &&
                          syntax::is_identifier(syntax_.get_category(node + 2));
    if (jump_keyword == "fallthrough") return;
    const bool is_continue = continue_keywords.contains(jump_keyword);
    const auto label = is_named ? syntax_.get_token(node + 2) : "";
    if (jump_keyword == "goto") {
      if (!labels_.contains(label)) return pending_gotos_[label].merge(take_flow());
      back_edge_path_count_ += flow_.path_count;
      return add_edges(take_flow(), labels_[label]);
    }
    auto* target = find_innermost_target([&](const BreakTarget& candidate) {
      if (is_named) return candidate.label == label;
      if (candidate.category == syntax::NodeCategory::loop) return jump_keyword != "yield";
      return candidate.category == syntax::NodeCategory::selection && !is_continue &&
             !loop_only_break_families.contains(syntax_.get_language().family);
    });
    // `target` is null inside a loop that is written as a macro.
    if (target != nullptr)
      (is_continue ? target->continue_flow : target->break_flow).merge(take_flow());
  }

  BreakTarget* find_innermost_target(auto predicate) {
    const auto found = std::find_if(targets_.rbegin(), targets_.rend(), predicate);
    return found == targets_.rend() ? nullptr : &*found;
  }

  BreakTarget pop_target() {
    auto target = std::move(targets_.back());
    targets_.pop_back();
    return target;
  }

  const syntax::FunctionTree& syntax_;
  FlowGraph graph_;
  Flow flow_;
  /// The flow that exits through `return` or `throw`.
  Flow exit_flow_;
  /// The number of paths that end at a backward `goto`.
  double back_edge_path_count_ = 0;
  std::vector<BreakTarget> targets_;
  std::map<std::string_view, std::uint32_t> labels_;
  std::map<std::string_view, Flow> pending_gotos_;
  /// The statement node that follows the most recent label.
  Index labeled_node_ = UINT32_MAX;
  std::size_t nesting_ = 0;
  /// Set after the root function node; later function nodes are anonymous and are treated as
  /// lambdas.
  bool is_inside_function_ = false;
};

}  // namespace

FlowGraph build_flow_graph(const syntax::FunctionTree& syntax) {
  return FlowGraphBuilder(syntax).build();
}

}  // namespace vulnlore::cfg
