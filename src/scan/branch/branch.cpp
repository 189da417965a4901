#include "scan/branch/branch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "scan/branch/unscanned_files.hpp"
#include "source/git/line_diff.hpp"
#include "source/git/lookup.hpp"
#include "source/syntax/fingerprint.hpp"
#include "source/syntax/member_names.hpp"

namespace vulnlore::branch {
namespace {

std::uint64_t compute_outer_fingerprint(const ComparisonSide& side, std::size_t function) {
  return syntax::compute_fingerprint(side.get_file(function).source, side.get_syntax(function),
                                     syntax::NestedFunctions::excluded);
}

std::uint64_t hash_members(const ComparisonSide& side, std::size_t function) {
  return syntax::hash_member_names(side.get_file(function).source, side.get_syntax(function));
}

/// Returns "" if `function` is semantically unchanged, or if all changes are in its nested
/// functions.
std::string_view classify_change(const Comparison& comparison, std::size_t function,
                                 bool has_changed_inner) {
  const auto& [before, after] = comparison;
  const auto earlier = after.other_function.find(function);
  if (earlier == after.other_function.end()) return "added";
  const auto& old_sample = before.functions[earlier->second].sample;
  const auto& new_sample = after.functions[function].sample;
  if (old_sample.fingerprint == new_sample.fingerprint) {
    if (hash_members(before, earlier->second) != hash_members(after, function)) return "changed";
    return old_sample.name == new_sample.name ? "" : "renamed";
  }
  const bool is_all_inner =
      has_changed_inner && compute_outer_fingerprint(before, earlier->second) ==
                               compute_outer_fingerprint(after, function);
  return is_all_inner ? "" : "changed";
}

/// Returns the first added lines of `function`, or else the line after a deletion.
FunctionChange locate_change(std::string_view kind, const syntax::Function& function,
                             std::span<const Hunk> hunks) {
  FunctionChange change{kind, function.start_line, function.start_line};
  for (auto hunk = std::ranges::lower_bound(hunks, function.start_line - 1, {}, &Hunk::get_new_end);
       hunk != hunks.end() && hunk->new_start <= function.end_line; ++hunk) {
    const auto first = std::max(hunk->new_start + 1, function.start_line);
    const auto last = std::min(hunk->get_new_end(), function.end_line);
    if (first <= last) return {kind, first, last};
    if (hunk->new_count == 0) {
      change.first_line = change.last_line = std::min(first, function.end_line);
    }
  }
  return change;
}

void add_changes(const Comparison& comparison, std::size_t file_index,
                 const ranker::Ranking& ranking, BranchReport& branch) {
  const auto& [before, after] = comparison;
  const auto& file = after.files[file_index];
  const auto other = after.other_file.find(file_index);
  const auto hunks = other == after.other_file.end()
                         ? std::vector<Hunk>()
                         : git::diff_lines(before.files[other->second].source.text,
                                           file.source.text, git::Whitespace::significant);
  const auto first_index =
      get_function_index(ranking, {static_cast<std::uint32_t>(file.codebase_index), 0});
  // Iterate in reverse, so that nested functions are classified before their enclosing functions.
  const syntax::Function* last_changed = nullptr;
  for (auto i = file.source.functions.size(); i-- > 0;) {
    const auto& function = file.source.functions[i];
    const auto compared = file.first_function + i;
    const bool has_changed_inner =
        last_changed != nullptr && function.bytes.contains(last_changed->bytes);
    if (const auto kind = classify_change(comparison, compared, has_changed_inner); !kind.empty()) {
      branch.functions[first_index + i] = locate_change(kind, function, hunks);
      last_changed = &function;
    } else if (!has_changed_inner) {
      const auto& old_sample = before.functions[after.other_function.at(compared)].sample;
      if (old_sample.path != file.path ||
          old_sample.text != after.functions[compared].sample.text) {
        ++branch.reformatted_count;
      }
    }
  }
}

/// A base file whose blob is missing cannot be parsed, so its changes would go unnoticed.
bool is_missing_base_blobs(const codebase::Codebase& base, const index::CodeIndex& code_index) {
  const std::unordered_set current_blobs(
      std::from_range,
      code_index.files | std::views::transform([](const auto& file) { return file.blob; }));
  return std::ranges::any_of(base.get_files(), [&](const codebase::SourceFile& file) {
    return !current_blobs.contains(file.blob) && !base.get_repository()->has_object(file.blob);
  });
}

}  // namespace

std::uint32_t get_function_index(const ranker::Ranking& ranking, index::FunctionRef function) {
  const auto& functions = ranking.features.function_refs;
  const auto first =
      std::ranges::lower_bound(functions, function.file_index, {}, &index::FunctionRef::file_index);
  return first - functions.begin() + function.function_index;
}

git::ObjectId find_branch_base(const codebase::Codebase& codebase, const std::string& revision) {
  if (!codebase.get_commit()) throw Error("--since needs a git repository with commits");
  const auto& repository = *codebase.get_repository();
  const auto base = git::find_merge_base(repository, repository.resolve_revision(revision),
                                         *codebase.get_commit());
  if (base) return *base;
  throw Error(fmt::format("this branch has no commit in common with '{}'{}", revision,
                          repository.is_shallow()
                              ? " in this shallow clone (git fetch --unshallow completes it)"
                              : ""));
}

BranchReport compare_with_base(const codebase::Codebase& base, const codebase::Codebase& current,
                               const ranker::Ranking& ranking, history::FixBlame& blame) {
  const auto comparison = compare_codebases(base, current, ranking.code_index);
  const auto& [before, after] = comparison;
  const auto unscanned_files = diff_unscanned_files(comparison, base, current);
  BranchReport branch{
      .base = *base.get_commit(),
      .removed_count = before.functions.size() - before.other_function.size(),
      .reverted = find_reverted_fixes(comparison, unscanned_files, *base.get_commit(), blame),
      .hidden_files =
          find_hidden_files(comparison, base, ranking.code_index.coverage, unscanned_files)};
  branch.reverted.is_incomplete |=
      base.get_repository()->is_shallow() || is_missing_base_blobs(base, ranking.code_index);
  for (std::size_t i = 0; i < after.files.size(); ++i) add_changes(comparison, i, ranking, branch);

  for (auto& reverted : branch.reverted.found) {
    if (!reverted.function) continue;
    const auto& file = after.get_file(*reverted.function);
    reverted.function =
        get_function_index(ranking, {static_cast<std::uint32_t>(file.codebase_index), 0}) +
        *reverted.function - file.first_function;
    branch.functions.try_emplace(*reverted.function,
                                 FunctionChange{"changed", reverted.line, reverted.line});
  }
  for (const auto& file : {marks::settings_file, marks::marks_file}) {
    if (marks::has_changed_since(file, current, branch.base))
      branch.changed_team_files.emplace_back(file.name);
  }
  return branch;
}

}  // namespace vulnlore::branch
