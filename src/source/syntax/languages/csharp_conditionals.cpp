// The C# grammar accepts `#if` only around complete statements, members and expressions.

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/words.hpp"
#include "source/syntax/c_lexer.hpp"
#include "source/syntax/grammar.hpp"
#include "source/syntax/languages/languages.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/masking.hpp"

namespace vulnlore::syntax {
namespace {

struct Branch {
  /// `begin` and `body` are the directive's start and end offsets; `end` is the next directive's.
  std::size_t begin = 0;
  std::size_t body = 0;
  std::size_t end = 0;
  std::string condition;

  [[nodiscard]] bool is_dead() const {
    return condition == "false" || condition == "(false)" || condition == "!true" ||
           (condition.starts_with("false&&") && !condition.contains("||"));
  }
};

struct Conditional {
  std::vector<Branch> branches;
  int outer_depth = 0;
  /// True while every branch is a sequence of complete statements or members.
  bool is_complete = true;
};

class BranchSelector {
 public:
  BranchSelector(TSNode root, std::string& text) : root_(root), text_(text), original_(text) {}

  void select_branches() {
    static const WordSet clause_keywords("else catch finally where case default");
    const auto tokens = tokenize_c(original_);
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      const auto& token = tokens[index];
      if (token.in_directive) {
        if (token.starts_line && index + 1 < tokens.size())
          apply_directive(token, tokens[index + 1].text);
      } else if (token.category != NodeCategory::comment) {
        if (std::exchange(starts_branch_, false) && clause_keywords.contains(token.text) &&
            !open_.empty()) {
          open_.back().is_complete = false;
        }
        if (token.text == "{" || token.text == "(") ++depth_;
        if (token.text == "}" || token.text == ")") --depth_;
        if (!open_.empty() && depth_ < open_.back().outer_depth) open_.back().is_complete = false;
        is_at_boundary_ = token.text == ";" || token.text == "{" || token.text == "}";
      }
    }
  }

 private:
  void apply_directive(const CToken& hash, std::string_view name) {
    const std::size_t begin = hash.text.data() - original_.data();
    const auto line_end = std::min(original_.find('\n', begin), original_.size());
    if (name == "if") {
      if (open_.size() >= max_scope_depth) throw FileSkipped::make_depth_error();
      open_.push_back({.outer_depth = depth_, .is_complete = is_at_boundary_});
    } else if (open_.empty() || (name != "elif" && name != "else" && name != "endif")) {
      return;
    } else {
      auto& conditional = open_.back();
      conditional.branches.back().end = begin;
      conditional.is_complete &= is_at_boundary_ && depth_ == conditional.outer_depth;
      if (name == "endif") return close_conditional(line_end);
      depth_ = conditional.outer_depth;
    }
    const std::size_t condition_begin = name.data() + name.size() - original_.data();
    const auto condition = std::string_view(original_).substr(
        condition_begin, std::max(line_end, condition_begin) - condition_begin);
    open_.back().branches.push_back(
        {.begin = begin,
         .body = line_end,
         .condition = remove_whitespace(condition.substr(0, condition.find("//")))});
    starts_branch_ = true;
  }

  [[nodiscard]] bool is_inside_block(std::size_t offset) const {
    for (auto node = root_; !ts_node_is_null(node);
         node = ts_node_first_child_for_byte(node, offset)) {
      if (ts_node_start_byte(node) > offset) break;
      if (has_kind(node, "block")) return true;
    }
    return false;
  }

  void close_conditional(std::size_t end) {
    const auto conditional = std::move(open_.back());
    open_.pop_back();
    const auto& branches = conditional.branches;
    const bool has_errors = ts_node_has_error(root_);
    if (has_errors && !conditional.is_complete) return keep_one_branch(branches, end);
    for (const auto& branch : branches) {
      // Error-free dead code inside a function is not masked: stored fingerprints include it.
      if (branch.is_dead() && (has_errors || !is_inside_block(branch.begin))) {
        mask_dead_code(text_, branch.body, branch.end);
      }
    }
  }

  /// Masks all `branches` except the first whose condition does not contradict `assumptions_`.
  void keep_one_branch(const std::vector<Branch>& branches, std::size_t end) {
    bool has_kept_branch = false;
    for (const auto& branch : branches) {
      const auto& condition = branch.condition;
      const auto negation = condition.starts_with('!') ? condition.substr(1) : '!' + condition;
      mask_code(text_, branch.begin, branch.body);
      if (branch.is_dead()) {
        mask_dead_code(text_, branch.body, branch.end);
      } else if (has_kept_branch || assumptions_.contains(negation)) {
        mask_code(text_, branch.body, branch.end);
      } else {
        has_kept_branch = true;
        assumptions_.insert(condition);
      }
    }
    mask_code(text_, branches.back().end, end);
  }

  TSNode root_;
  std::string& text_;
  std::string original_;
  std::vector<Conditional> open_;
  std::set<std::string> assumptions_;
  /// The number of open braces and parentheses.
  int depth_ = 0;
  bool is_at_boundary_ = true;
  bool starts_branch_ = false;
};

}  // namespace

void select_csharp_branches(TSNode root, std::string& text) {
  if (text.contains("endif")) BranchSelector(root, text).select_branches();
}

}  // namespace vulnlore::syntax
