#pragma once

#include <cstddef>
#include <vector>

#include "source/syntax/parsed_file.hpp"
#include "source/syntax/pieces.hpp"
#include "source/syntax/syntax_tree.hpp"

namespace vulnlore::syntax {

/// The byte ranges of a file's outermost functions, before their trees are flattened. Flattening is
/// the larger cost, so `parse_change` calls `read_function` only for the changed functions.
class Outline {
 public:
  explicit Outline(ParsedFile& source) : source_(source) {}
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;
  virtual ~Outline() = default;

  /// The byte range of each outermost function, in source order.
  [[nodiscard]] const std::vector<Range>& get_extents() const { return extents_; }

  /// Appends outermost function `index` and its nested functions to `source_`.
  virtual void read_function(std::size_t index) = 0;

  /// Appends all functions and the nodes between them to `source_`.
  virtual TopLevelFacts read_file() = 0;

  /// Finalizes `source_.nodes`. Call once, after the last `read_function` or `read_file`.
  virtual void finish_reading() {}

  /// Makes later calls of `read_function` and `read_file` append their syntax trees to `tree`.
  void record_syntax_tree(SyntaxTree& tree) { syntax_tree_ = &tree; }

 protected:
  ParsedFile& source_;
  SyntaxTree* syntax_tree_ = nullptr;
  std::vector<Range> extents_;
};

}  // namespace vulnlore::syntax
