#include "scan/branch/reverted_fixes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "base/error.hpp"
#include "base/file_name.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "scan/branch/fix_patch.hpp"
#include "scan/branch/revert_evidence.hpp"
#include "scan/branch/revert_locations.hpp"
#include "scan/fix_classifier/fix_classifier.hpp"
#include "source/diff/token_diff.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::branch {
namespace {

using history::FixBasis;
using history::TraceDepth;

/// Matches RCS keywords such as "$Id: parse.c,v 1.7 $", which every commit rewrites.
bool is_revision_stamp(std::string_view line) {
  constexpr std::array keywords = {"$Id: ",   "$Header: ",  "$Revision: ", "$Date: ",
                                   "$File: ", "$OpenBSD: ", "$NetBSD: ",   "$FreeBSD: "};
  return std::ranges::any_of(keywords, [&](auto keyword) { return line.contains(keyword); });
}

bool is_test_or_documentation(std::string_view path) {
  static const WordSet extensions("md rst txt adoc");
  const auto name = get_file_name(path);
  const auto dot = name.rfind('.');
  return syntax::classify_path(path) == syntax::PathKind::test ||
         (dot == std::string_view::npos ? is_upper(name.front()) && name != "Dockerfile"
                                        : extensions.contains(name.substr(dot + 1)));
}

diff::LineDelta compute_delta(std::span<const diff::FileDiff> files) {
  diff::LineDelta delta;
  for (const auto& file : files) {
    delta.add_version(file.before.lines, -1);
    delta.add_version(file.after.lines, 1);
  }
  return delta;
}

class RevertFinder {
 public:
  RevertFinder(const Comparison& comparison, std::span<const diff::FileDiff> unscanned_files,
               history::FixBlame& blame)
      : comparison_(comparison),
        blame_(blame),
        trees_(blame.get_repository()),
        diffs_(diff_compared_files(comparison)),
        lost_lines_(find_lost_lines(comparison)),
        delta_(compute_delta(diffs_)) {
    const auto& after = comparison.after;
    for (std::size_t i = 0; i < after.files.size(); ++i) {
      if (after.other_file.contains(i)) continue;
      delta_.add_version(split_text(after.files[i].source.text, '\n'), 1);
    }
    unscanned_delta_ = compute_delta(unscanned_files);
    std::erase_if(lost_lines_, [&](const LostLine& lost) {
      const auto text = trim_whitespace(get_text(lost));
      return !diff::has_word(text) || is_revision_stamp(text) ||
             (!lost.function && diff::is_comment_or_import(text));
    });
    // The code of a deleted function may have moved to a file that is not scanned.
    if (std::ranges::contains(lost_lines_, LineLoss::scope_removed, &LostLine::loss)) {
      delta_.add_gains(unscanned_delta_);
    }
  }

  /// Checks the commits that wrote a lost line or changed code next to one of the branch's hunks.
  void check_related_commits(const git::ObjectId& base) {
    const auto queries = make_queries();
    if (queries.empty()) return;
    const auto origins = trace_lines(blame_.get_repository(), blame_.get_log(), base, queries);
    result.is_incomplete |= origins.is_incomplete;
    std::map<std::uint32_t, std::vector<const LostLine*>> lines_by_author;
    for (std::size_t i = 0; i < lost_lines_.size(); ++i) {
      for (const auto commit : origins.authors[i])
        lines_by_author[commit].push_back(&lost_lines_[i]);
    }
    for (const auto commit : origins.related_commits) {
      try {
        check_commit(commit, std::move(lines_by_author[commit]));
      } catch (const Error&) {
        result.is_incomplete = true;
      }
    }
  }

  /// Checks the listed fixes that change no scanned file, such as those of configuration files.
  void check_unscanned_fixes(std::span<const diff::FileDiff> unscanned_files,
                             const git::ObjectId& base) {
    std::set<std::string_view> paths;
    for (const auto& file : unscanned_files) {
      if (!is_test_or_documentation(file.path)) paths.insert(file.path);
    }
    if (paths.empty() || blame_.get_known_fixes().empty()) return;
    const auto& log = blame_.get_log();
    for (const auto index : log.list_ancestors(base)) {
      const auto& commit = log.commits[index];
      if (reported_.contains(index) ||
          !std::ranges::binary_search(blame_.get_known_fixes(), commit.id)) {
        continue;
      }
      try {
        const auto files = diff_commit(commit, [&](auto path) { return paths.contains(path); });
        const auto delta = compute_delta(files);
        if (!restores_prior_code(measure_revert(delta, unscanned_delta_, {}))) continue;
        result.found.push_back(locate_restoration(comparison_, unscanned_files, delta,
                                                  history::make_security_fix(commit)));
      } catch (const Error&) {
        result.is_incomplete = true;
      }
    }
  }

  RevertedFixes result;

 private:
  [[nodiscard]] std::string_view get_text(const LostLine& lost) const {
    return diffs_[lost.file].before.lines[lost.line - 1];
  }

  /// The first queries are parallel to `lost_lines_`.
  [[nodiscard]] std::vector<history::LineQuery> make_queries() const {
    std::vector<history::LineQuery> queries;
    for (const auto& lost : lost_lines_) {
      const auto& file = diffs_[lost.file];
      queries.push_back(
          {file.old_path, file.before.blob, lost.line,
           lost.loss == LineLoss::scope_removed ? TraceDepth::edits : TraceDepth::moves});
    }
    for (const auto& file : diffs_) {
      for (const auto& hunk : file.hunks) {
        const std::uint32_t last =
            std::min<std::size_t>(hunk.get_old_end() + 1, file.before.lines.size());
        for (auto line = std::max(hunk.old_start, 1U); line <= last; ++line) {
          queries.push_back({file.old_path, file.before.blob, line, TraceDepth::neighbors});
        }
      }
    }
    return queries;
  }

  std::vector<diff::FileDiff> diff_commit(const git::LoggedCommit& commit, auto is_selected) {
    const auto& repository = blame_.get_repository();
    auto changes = diff::list_changes(repository, trees_, repository.read_commit(commit.id));
    std::erase_if(changes, [&](const git::FileChange& change) {
      return !is_selected(std::string_view(change.path));
    });
    return diff::diff_files(repository, changes);
  }

  const fix_classifier::FixClassifier& get_classifier() {
    if (!classifier_) classifier_ = fix_classifier::load_fix_classifier();
    return *classifier_;
  }

  [[nodiscard]] bool changes_fixed_range(const LostLine& lost, const FixPatch& patch) const {
    const auto offset = comparison_.before.files[lost.file].source.line_offsets[lost.line - 1];
    const auto range = patch.find_fixed_range(get_text(lost));
    return std::ranges::any_of(lost.edits, [&](syntax::Range edit) {
      const std::uint32_t margin = edit.empty() ? 1 : 0;
      return edit.end + margin > offset + range.begin && edit.begin < offset + range.end + margin;
    });
  }

  void check_commit(std::uint32_t index, std::vector<const LostLine*> lines) {
    const auto basis = blame_.get_basis(index);
    if (basis == FixBasis::none) return;
    const auto& commit = blame_.get_log().commits[index];
    fix_classifier::Features features;
    if (basis == FixBasis::undecided) {
      features = fix_classifier::extract_message_features(blame_.match_message(commit));
      if (!get_classifier().accepts_message(features)) return;
    }
    auto files = diff_commit(commit, [&](std::string_view path) {
      return diff::is_non_test_source(path) ||
             std::ranges::binary_search(diffs_, path, {}, &diff::FileDiff::old_path);
    });
    if (basis == FixBasis::undecided) {
      fix_classifier::add_diff_features(files, features);
      if (!get_classifier().message_and_diff.accepts(features)) return;
    }
    // Rebuilt bundles and vendored copies would dilute the fraction of the fix that is lost.
    std::erase_if(files, [](const diff::FileDiff& file) {
      return syntax::classify_path(file.path) == syntax::PathKind::generated;
    });
    const FixPatch patch(files);
    std::erase_if(lines, [&](const LostLine* lost) { return !changes_fixed_range(*lost, patch); });
    const auto evidence = measure_revert(patch.get_delta(), delta_, lines);
    if (!is_revert(evidence, basis)) return;

    reported_.insert(index);
    const auto fix = history::make_security_fix(commit);
    if (lines.empty()) {
      result.found.push_back(locate_restoration(comparison_, diffs_, patch.get_delta(), fix));
    } else {
      result.found.append_range(locate_lost_lines(comparison_, diffs_, lines, fix));
    }
  }

  const Comparison& comparison_;
  history::FixBlame& blame_;
  git::TreeReader trees_;
  /// Parallel to `comparison_.before.files`.
  std::vector<diff::FileDiff> diffs_;
  std::vector<LostLine> lost_lines_;
  diff::LineDelta delta_;
  diff::LineDelta unscanned_delta_;
  std::optional<fix_classifier::FixClassifier> classifier_;
  std::set<std::uint32_t> reported_;
};

}  // namespace

RevertedFixes find_reverted_fixes(const Comparison& comparison,
                                  std::span<const diff::FileDiff> unscanned_files,
                                  const git::ObjectId& base, history::FixBlame& blame) {
  RevertFinder finder(comparison, unscanned_files, blame);
  finder.check_related_commits(base);
  finder.check_unscanned_fixes(unscanned_files, base);
  std::ranges::stable_sort(finder.result.found, {}, [](const RevertedFix& reverted) {
    return std::tie(reverted.path, reverted.line, reverted.fix.time, reverted.fix.commit);
  });
  return std::move(finder.result);
}

}  // namespace vulnlore::branch
