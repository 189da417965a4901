#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/hunk.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/outline.hpp"
#include "source/syntax/scope_stack.hpp"
#include "source/syntax/tree_definitions.hpp"

namespace vulnlore::syntax {

/// Locates functions in the syntax tree of the whole file.
class TreeOutline : public Outline {
 public:
  /// Parsing starts at `first_byte`; no function may start before it. Sets `source.language` to the
  /// detected dialect, such as Flow.
  explicit TreeOutline(ParsedFile& source, std::uint32_t first_byte = 0);
  /// Parses a new version of the file of `previous` incrementally: only the `hunks` are reparsed.
  TreeOutline(ParsedFile& source, const TreeOutline& previous, std::span<const Hunk> hunks);

  void read_function(std::size_t index) override { read_function_at_depth(index, 0); }
  TopLevelFacts read_file() override;
  void finish_reading() override;

 private:
  struct OutermostFunction {
    TSNode node;
    Range body;
    std::string scope;
  };

  /// The state of a forward pass over one outermost function.
  struct NestingState {
    struct OpenFunction {
      std::uint32_t end;
      bool is_wrapper;
    };

    /// `scopes` omits handlers and `handler_scopes` includes them, so that a named function's scope
    /// does not depend on handler detection.
    ScopeStack scopes;
    ScopeStack handler_scopes;
    std::vector<OpenFunction> open_functions;
  };

  [[nodiscard]] const Grammar& get_grammar() const {
    return Grammar::get_instance(*source_.language);
  }
  [[nodiscard]] TreeDefinitions get_definitions() const { return {get_grammar(), source_.text}; }
  [[nodiscard]] bool has_errors() const {
    return ts_node_has_error(ts_tree_root_node(tree_.get()));
  }

  void select_code();
  void repair_tree();
  void apply_rewrite();
  void try_fallback_dialect();
  void isolate_errors();
  void find_outermost_functions();
  void read_function_at_depth(std::size_t index, std::uint16_t depth);
  [[nodiscard]] Function make_function(const Definition& definition) const;
  void add_functions(std::span<const Definition> definitions, NestingState& state);

  /// The text for the grammar: `source_.text` with masks and rewrites.
  std::string code_;
  Tree tree_;
  std::vector<OutermostFunction> outermost_;
  std::vector<TopLevelFacts::Container> containers_;
  /// True if `tree_` is the tree of a modified text, or had syntax errors.
  bool is_repaired_ = false;
  /// The start offsets of the bodies that were replaced with spaces for `tree_`.
  std::set<std::uint32_t> masked_bodies_;
};

}  // namespace vulnlore::syntax
