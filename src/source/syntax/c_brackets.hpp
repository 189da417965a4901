#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "source/syntax/c_branches.hpp"

namespace vulnlore::syntax {

/// The tokens of one preprocessor variant, with matched brackets. An out-of-range index yields an
/// empty token.
class BracketedTokens {
 public:
  BracketedTokens(std::span<const CToken> tokens, const PreprocessorVariant& variant);

  [[nodiscard]] std::size_t size() const { return token_indices_.size(); }
  const CToken& operator[](std::size_t index) const {
    static constexpr CToken empty_token;
    return index < size() ? tokens_[token_indices_[index]] : empty_token;
  }
  [[nodiscard]] bool has_text(std::size_t index, std::string_view text) const {
    return (*this)[index].text == text;
  }
  [[nodiscard]] bool has_balanced_braces() const { return has_balanced_braces_; }

  /// The index of the bracket that closes `opener`, or nullopt if it is unmatched.
  [[nodiscard]] std::optional<std::size_t> find_closer(std::size_t opener) const;
  /// `index + 1`, or for an opening bracket the index after its closing bracket.
  [[nodiscard]] std::size_t get_next_index(std::size_t index) const {
    return find_closer(index).value_or(index) + 1;
  }
  /// The index after the template argument list that starts at `opener`, or nullopt if it is not
  /// closed.
  [[nodiscard]] std::optional<std::size_t> skip_template_arguments(std::size_t opener) const;

 private:
  [[nodiscard]] bool opens_template_arguments(std::size_t index) const;

  std::span<const CToken> tokens_;
  std::span<const std::uint32_t> token_indices_;
  /// The closing bracket's index for each opening bracket; 0 for all other tokens.
  std::vector<std::uint32_t> closers_;
  bool has_balanced_braces_ = true;
};

}  // namespace vulnlore::syntax
