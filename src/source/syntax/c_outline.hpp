#pragma once

// In C and C++, macros and `#if` cause many errors in a whole-file syntax tree, and one error node
// can cover all later functions. So functions are located in the token stream, and the grammar
// parses one body at a time, in one preprocessor configuration. An error is then confined to its
// body and cannot change a span, and tables and declarations are never parsed.

#include <cstdint>
#include <vector>

#include "source/syntax/c_branches.hpp"
#include "source/syntax/outline.hpp"

namespace vulnlore::syntax {

class COutline : public Outline {
 public:
  /// Sets `source.language` to C++ if the text uses C++-only syntax.
  explicit COutline(ParsedFile& source);

  void read_function(std::size_t index) override;
  TopLevelFacts read_file() override;

 private:
  struct FunctionSpan {
    Function function;
    std::size_t variant_index = 0;
    /// Indices into the file's token array.
    Range tokens;
    /// Indices into the variant's tokens.
    Range body;
    /// The byte offsets of the parameter names.
    std::vector<std::uint32_t> parameter_offsets;
  };

  void find_functions();
  [[nodiscard]] Range get_token_bytes(const CToken& token) const;
  [[nodiscard]] Node make_node(const CToken& token) const;
  void read_top_level(Range tokens, TopLevelFacts& facts);
  std::vector<Node> parse_body(const FunctionSpan& span);
  [[nodiscard]] std::vector<Node> collect_unparsed_tokens(const FunctionSpan& span) const;

  /// `source_.text` after `mask_trail_bytes`.
  std::string code_;
  std::vector<CToken> tokens_;
  std::vector<PreprocessorVariant> variants_;
  std::vector<FunctionSpan> spans_;
  /// The index in `spans_` of each element of `extents_`.
  std::vector<std::size_t> outermost_indices_;
  /// The number of open brackets in `read_top_level`.
  int bracket_depth_ = 0;
};

}  // namespace vulnlore::syntax
