#include "source/syntax/c_branches.hpp"

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "source/syntax/limits.hpp"

namespace vulnlore::syntax {
namespace {

/// Normalized so that `#ifndef X` equals `#if !defined(X)` and is the negation of `#ifdef X`.
struct Condition {
  std::string expression;
  bool expected_value = true;

  [[nodiscard]] bool is_always_false() const {
    return expected_value && (expression == "0" || expression == "false" ||
                              (expression.starts_with("0&&") && !expression.contains("||")));
  }
};

Condition parse_condition(std::string_view directive, std::span<const CToken> operands) {
  Condition condition{.expected_value = !directive.ends_with("ndef")};
  for (const auto& operand : operands) {
    if (operand.category == NodeCategory::comment || operand.text == "defined") continue;
    if (operand.text != "(" && operand.text != ")") condition.expression += operand.text;
  }
  if (condition.expression.starts_with('!') &&
      condition.expression.find_first_of("&|") == std::string::npos) {
    condition.expression.erase(0, 1);
    condition.expected_value = false;
  }
  return condition;
}

class VariantSplitter {
 public:
  std::vector<PreprocessorVariant> split_tokens(std::span<CToken> tokens) {
    for (std::uint32_t index = 0; index < tokens.size();) {
      auto end = index + 1;
      const bool was_dead = !current_variant_;
      const bool is_directive = tokens[index].in_directive;
      if (is_directive) {
        while (end < tokens.size() && tokens[end].in_directive && !tokens[end].starts_line) ++end;
        if (end - index > 1)
          apply_directive(tokens[index + 1].text, tokens.subspan(index + 2, end - index - 2),
                          index);
      }
      if (was_dead || !current_variant_) {
        for (auto& token : tokens.subspan(index, end - index))
          token.category = NodeCategory::comment;
      } else if (!is_directive && tokens[index].category != NodeCategory::comment) {
        variants_[*current_variant_].token_indices.push_back(index);
        brace_depths_[*current_variant_] +=
            static_cast<int>(tokens[index].text == "{") - (tokens[index].text == "}");
      }
      index = end;
    }
    return std::move(variants_);
  }

 private:
  struct Conditional {
    /// The enclosing variant's index; nullopt if the conditional is in dead code.
    std::optional<std::size_t> outer_variant;
    std::uint32_t token_index = 0;
    int outer_depth = 0;
    /// The condition of the branch that stays in `outer_variant`.
    std::optional<Condition> inline_condition;
  };

  void apply_directive(std::string_view directive, std::span<const CToken> operands,
                       std::uint32_t token_index) {
    if (directive == "if" || directive == "ifdef" || directive == "ifndef") {
      if (open_conditionals_.size() >= max_bracket_depth) throw FileSkipped::make_depth_error();
      open_conditionals_.push_back(
          {current_variant_, token_index, current_variant_ ? brace_depths_[*current_variant_] : 0});
      enter_branch(parse_condition(directive, operands));
    } else if (open_conditionals_.empty()) {
      return;
    } else if (directive.starts_with("elif")) {
      enter_branch(parse_condition(directive, operands));
    } else if (directive == "else") {
      enter_branch({.expression = "1"});
    } else if (directive == "endif") {
      close_conditional();
    }
  }

  void enter_branch(Condition condition) {
    auto& conditional = open_conditionals_.back();
    if (!conditional.outer_variant || condition.is_always_false()) {
      current_variant_.reset();
      return;
    }
    const auto assumption = assumptions_.find({*conditional.outer_variant, condition.expression});
    const bool contradicts =
        assumption != assumptions_.end() && assumption->second != condition.expected_value;
    if (conditional.inline_condition || contradicts) {
      current_variant_ = variants_.size();
      variants_.push_back({.branch_index = conditional.token_index});
      brace_depths_.push_back(0);
    } else {
      current_variant_ = conditional.outer_variant;
      conditional.inline_condition = std::move(condition);
    }
  }

  /// If the inline branch changes the brace depth, its condition becomes an assumption of the
  /// variant, so that a later conditional closes that brace exactly once.
  void close_conditional() {
    const auto conditional = std::move(open_conditionals_.back());
    open_conditionals_.pop_back();
    current_variant_ = conditional.outer_variant;
    if (conditional.inline_condition &&
        brace_depths_[*current_variant_] != conditional.outer_depth) {
      assumptions_[{*current_variant_, conditional.inline_condition->expression}] =
          conditional.inline_condition->expected_value;
    }
  }

  std::vector<PreprocessorVariant> variants_ = {PreprocessorVariant{}};
  std::vector<int> brace_depths_ = {0};
  std::optional<std::size_t> current_variant_ = 0;
  std::vector<Conditional> open_conditionals_;
  std::map<std::pair<std::size_t, std::string>, bool> assumptions_;
};

}  // namespace

std::vector<PreprocessorVariant> split_into_variants(std::span<CToken> tokens) {
  return VariantSplitter().split_tokens(tokens);
}

}  // namespace vulnlore::syntax
