#include "scan/branch/lost_lines.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <span>
#include <unordered_map>

#include "scan/branch/guards.hpp"
#include "scan/branch/scope_tokens.hpp"
#include "source/diff/token_diff.hpp"

namespace vulnlore::branch {
namespace {

using Tokens = std::span<const ScopeToken>;

/// Bounds the work for a line that many functions gain.
constexpr std::size_t max_move_targets = 16;

/// Hashes `tokens`. The local variables for which `is_masked` is true all get one hash.
std::vector<std::uint64_t> hash_tokens(Tokens tokens, auto is_masked) {
  return tokens | std::views::transform([&](const ScopeToken& token) {
           return token.is_local && is_masked(token.text) ? 1 : token.hash;
         }) |
         std::ranges::to<std::vector>();
}

std::uint64_t combine_hashes(std::span<const std::uint64_t> hashes) {
  constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
  return std::ranges::fold_left(hashes, std::uint64_t{0},
                                [](auto sum, auto hash) { return (sum + hash) * multiplier; });
}

/// Hashes a line regardless of the names of its variables, which change when it is moved.
std::uint64_t hash_masked(Tokens line) {
  return combine_hashes(hash_tokens(line, [](std::string_view) { return true; }));
}
std::uint64_t hash_verbatim(Tokens line) {
  return combine_hashes(hash_tokens(line, [](std::string_view) { return false; }));
}

/// One side of the diff of a scope.
struct ScopeLines {
  /// Variables that `other` does not declare may have been renamed, and are masked.
  ScopeLines(const Scope& scope, const Scope& other)
      : tokens(scope.tokens),
        hashes(hash_tokens(tokens, [&](auto name) { return !other.locals.contains(name); })) {
    for (std::uint32_t i = 0; i < tokens.size(); ++i) {
      if (i == 0 || tokens[i].line != tokens[i - 1].line) starts.push_back(i);
    }
    starts.push_back(tokens.size());
    for (std::uint32_t i = 0; i + 1 < starts.size(); ++i) {
      line_hashes.push_back(combine_hashes(get_hashes(i, i + 1)));
    }
  }

  [[nodiscard]] Tokens get_line(std::uint32_t index) const {
    return tokens.subspan(starts[index], starts[index + 1] - starts[index]);
  }
  [[nodiscard]] std::span<const std::uint64_t> get_hashes(std::uint32_t begin,
                                                          std::uint32_t end) const {
    return std::span(hashes).subspan(starts[begin], starts[end] - starts[begin]);
  }

  Tokens tokens;
  std::vector<std::uint64_t> hashes;
  /// The index of each line's first token, and finally the token count.
  std::vector<std::uint32_t> starts;
  std::vector<std::uint64_t> line_hashes;
};

/// A diff is free to put the boundary of an insertion on either side of a repeated token, as in
/// `a || f(b` `)`, so this joins insertions that are separated only by closing parentheses.
void join_insertions(std::vector<Hunk>& hunks, Tokens old_tokens, Tokens new_tokens) {
  const auto is_closing = [](const ScopeToken& token) { return token.text == ")"; };
  std::vector<Hunk> joined;
  for (const auto& hunk : hunks) {
    if (!joined.empty() && joined.back().old_count == 0 && hunk.old_count == 0 &&
        std::ranges::all_of(new_tokens.subspan(hunk.new_start, hunk.new_count), is_closing) &&
        std::ranges::all_of(old_tokens.first(hunk.old_start).subspan(joined.back().old_start),
                            is_closing)) {
      joined.back().new_count += hunk.new_count;
    } else {
      joined.push_back(hunk);
    }
  }
  hunks = std::move(joined);
}

/// The token-level changes of one line hunk, by line number in the base.
struct HunkEdits {
  HunkEdits(const ScopeLines& before, const ScopeLines& after, const Hunk& lines) {
    auto hunks = diff::diff_hashes(before.get_hashes(lines.old_start, lines.get_old_end()),
                                   after.get_hashes(lines.new_start, lines.get_new_end()));
    for (auto& hunk : hunks) {
      hunk.old_start += before.starts[lines.old_start];
      hunk.new_start += after.starts[lines.new_start];
    }
    join_insertions(hunks, before.tokens, after.tokens);
    for (const auto& hunk : hunks) {
      removed_count += hunk.old_count;
      added_count += hunk.new_count;
      for (const auto& token : before.tokens.subspan(hunk.old_start, hunk.old_count)) {
        edits[token.line].push_back(token.bytes);
      }
      if (hunk.old_count == 0) add_insertion(before.tokens, after.tokens, hunk);
    }
  }

  /// An insertion edits a line if it lies inside the line or extends it.
  void add_insertion(Tokens before, Tokens after, const Hunk& hunk) {
    if (is_harmless_insertion(after, hunk.new_start, hunk.get_new_end())) return;
    const auto* left = hunk.old_start > 0 ? &before[hunk.old_start - 1] : nullptr;
    const auto* right = hunk.old_start < before.size() ? &before[hunk.old_start] : nullptr;
    const auto shares_line = [&](std::size_t index) {
      return index > 0 && index < after.size() && after[index - 1].line == after[index].line;
    };
    if (left != nullptr &&
        (shares_line(hunk.new_start) || (right != nullptr && left->line == right->line))) {
      edits[left->line].push_back({left->bytes.end, left->bytes.end});
    } else if (right != nullptr && shares_line(hunk.get_new_end())) {
      edits[right->line].push_back({right->bytes.begin, right->bytes.begin});
    }
  }

  [[nodiscard]] LineLoss classify_loss(Tokens line) const {
    const auto removed =
        std::ranges::count_if(edits.at(line[0].line), [](auto range) { return range.size() > 0; });
    if (2 * static_cast<std::size_t>(removed) <= line.size()) return LineLoss::edited;
    return 2 * added_count < removed_count ? LineLoss::removed : LineLoss::replaced;
  }

  std::map<std::uint32_t, std::vector<syntax::Range>> edits;
  std::size_t removed_count = 0;
  std::size_t added_count = 0;
};

class LostLineFinder {
 public:
  explicit LostLineFinder(const Comparison& comparison) : comparison_(comparison) {
    const auto renamed_globals = find_renamed_globals(comparison);
    before_ = collect_scopes(comparison.before, renamed_globals);
    after_ = collect_scopes(comparison.after, renamed_globals);
    for (std::size_t i = 0; i < after_.size(); ++i) {
      for (const auto& token : after_[i].tokens) users_[token.text].insert(i);
    }
  }

  std::vector<LostLine> find_all() && {
    std::vector<bool> is_new(after_.size(), true);
    for (const auto& scope : before_) {
      const auto counterpart = find_counterpart(scope);
      if (counterpart) is_new[*counterpart] = false;
      diff_scope(scope, counterpart);
    }
    for (std::size_t i = 0; i < after_.size(); ++i) {
      if (!is_new[i]) continue;
      const ScopeLines lines(after_[i], after_[i]);
      add_move_targets(lines, {.new_count = static_cast<std::uint32_t>(lines.line_hashes.size())},
                       i);
    }
    std::vector<LostLine> lost;
    for (auto& candidate : candidates_) {
      if (!is_moved(candidate, is_new)) lost.push_back(std::move(candidate.lost));
    }
    return lost;
  }

 private:
  struct Candidate {
    LostLine lost;
    Tokens tokens;
    /// Index into `after_`.
    std::optional<std::size_t> counterpart;
  };

  [[nodiscard]] std::optional<std::size_t> find_counterpart(const Scope& scope) const {
    const auto& side = comparison_.before;
    const auto& others = scope.function ? side.other_function : side.other_file;
    const auto found = others.find(scope.function.value_or(scope.file));
    if (found == others.end()) return std::nullopt;
    return found->second + (scope.function ? 0 : comparison_.after.functions.size());
  }

  void diff_scope(const Scope& scope, std::optional<std::size_t> counterpart) {
    static const Scope empty_scope;
    const auto& other = counterpart ? after_[*counterpart] : empty_scope;
    const ScopeLines before(scope, other);
    const ScopeLines after(other, scope);
    if (before.hashes == after.hashes) return;
    for (const auto& hunk : diff::diff_hashes(before.line_hashes, after.line_hashes)) {
      if (counterpart) add_move_targets(after, hunk, *counterpart);
      if (hunk.old_count == 0) continue;
      const HunkEdits changes(before, after, hunk);
      for (auto index = hunk.old_start; index < hunk.get_old_end(); ++index) {
        const auto line = before.get_line(index);
        const auto edits = changes.edits.find(line[0].line);
        if (edits == changes.edits.end()) continue;
        const auto loss = counterpart ? changes.classify_loss(line) : LineLoss::scope_removed;
        candidates_.push_back({{scope.file, scope.function, line[0].line, loss, edits->second,
                                changes.removed_count, changes.added_count, has_condition(line)},
                               line,
                               counterpart});
      }
    }
  }

  void add_move_targets(const ScopeLines& lines, const Hunk& hunk, std::size_t scope) {
    for (auto index = hunk.new_start; index < hunk.get_new_end(); ++index) {
      verbatim_targets_[hash_verbatim(lines.get_line(index))].insert(scope);
      masked_targets_[hash_masked(lines.get_line(index))].insert(scope);
    }
  }

  /// Returns the scopes that use the name of the function `scope`, or nullptr for a top level.
  [[nodiscard]] const std::set<std::size_t>* find_users(std::size_t scope) const {
    const auto function = after_[scope].function;
    if (!function) return nullptr;
    const auto found = users_.find(comparison_.after.get_syntax(*function).name);
    return found != users_.end() ? &found->second : nullptr;
  }

  [[nodiscard]] bool calls_function(std::size_t caller, std::size_t callee) const {
    const auto* users = find_users(callee);
    return users != nullptr && users->contains(caller);
  }

  /// Code that is parked in an unused function has no effect. An anonymous function has no name.
  [[nodiscard]] bool is_used(std::size_t scope) const {
    const auto* users = find_users(scope);
    return users == nullptr || users->size() > users->count(scope);
  }

  [[nodiscard]] bool is_moved(const Candidate& candidate, const std::vector<bool>& is_new) const {
    const auto has_target = [](const auto& targets, std::uint64_t hash, auto is_acceptable) {
      const auto found = targets.find(hash);
      return found != targets.end() &&
             std::ranges::any_of(found->second | std::views::take(max_move_targets), is_acceptable);
    };
    const auto is_extracted = [&](std::size_t target) {
      return !candidate.counterpart || (is_new[target] && is_used(target));
    };
    const auto is_connected = [&](std::size_t target) {
      if (is_extracted(target)) return true;
      const auto source = *candidate.counterpart;
      return target == source || !after_[target].function || !after_[source].function ||
             calls_function(source, target) || calls_function(target, source);
    };
    return has_target(verbatim_targets_, hash_verbatim(candidate.tokens), is_connected) ||
           has_target(masked_targets_, hash_masked(candidate.tokens), is_extracted);
  }

  const Comparison& comparison_;
  std::vector<Scope> before_;
  std::vector<Scope> after_;
  /// Maps the text of a token to the scopes of `after_` that have it.
  std::unordered_map<std::string_view, std::set<std::size_t>> users_;
  /// Map the hash of each added line to the scopes of `after_` that gained it.
  std::unordered_map<std::uint64_t, std::set<std::size_t>> verbatim_targets_;
  std::unordered_map<std::uint64_t, std::set<std::size_t>> masked_targets_;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::vector<LostLine> find_lost_lines(const Comparison& comparison) {
  return LostLineFinder(comparison).find_all();
}

}  // namespace vulnlore::branch
