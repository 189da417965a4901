#include "source/diff/changed_functions.hpp"

#include <algorithm>

#include "source/diff/function_matching.hpp"
#include "source/git/line_diff.hpp"
#include "source/git/trees.hpp"
#include "source/syntax/fingerprint.hpp"
#include "source/syntax/language_detection.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/parse.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::diff {
namespace {

/// The functions of all changed files, either before or after a commit.
struct RevisionFunctions {
  struct NestingContext {
    /// Fingerprint that excludes nested functions.
    std::uint64_t exclusive_fingerprint;
    /// Index of the outermost enclosing function, or of the function itself if it is not nested.
    std::size_t outermost;
  };

  void add_file(const std::string& path, const syntax::ParsedFile& source) {
    for (const auto& function : source.functions) {
      const auto outermost = function.is_nested ? contexts.back().outermost : functions.size();
      functions.push_back(make_match_candidate(path, source, function));
      contexts.push_back(
          {source.get_nested_functions(function).empty()
               ? functions.back().sample.fingerprint
               : syntax::compute_fingerprint(source, function, syntax::NestedFunctions::excluded),
           outermost});
    }
  }

  std::vector<MatchCandidate> functions;
  std::vector<NestingContext> contexts;
};

std::string read_blob_text(const git::Repository& repository, const git::ObjectId& blob,
                           const syntax::Language& language) {
  if (!blob) return "";
  auto bytes = repository.read_blob(blob, syntax::max_source_bytes);
  if (!bytes) throw syntax::FileSkipped::make_size_error();
  return syntax::decode_source(std::move(*bytes), language);
}

const syntax::Language* detect_changed_language(const git::Repository& repository,
                                                const git::FileChange& file, syntax::Units units) {
  const auto read_bytes = [&]() -> std::string {
    try {
      return repository.read_blob(file.before ? file.before : file.after, syntax::max_source_bytes)
          .value_or("");
    } catch (const Error&) {
      return "";  // A missing file with an ambiguous name does not count as source.
    }
  };
  return syntax::detect_language(file.path, read_bytes, units);
}

void parse_file_change(const git::Repository& repository, const git::FileChange& file,
                       const syntax::Language& language, syntax::Units units,
                       RevisionFunctions& before, RevisionFunctions& after) {
  auto old_text = read_blob_text(repository, file.before, language);
  auto new_text = read_blob_text(repository, file.after, language);
  const auto hunks = language.has_preprocessor
                         ? std::vector<Hunk>()
                         : git::diff_lines(old_text, new_text, git::Whitespace::significant);
  const auto change =
      syntax::parse_change(std::move(old_text), std::move(new_text), language, hunks, units);
  before.add_file(file.path, change.before);
  after.add_file(file.path, change.after);
}

void pair_functions(RevisionFunctions& before, RevisionFunctions& after, CommitChanges& changes) {
  const auto matches = match_functions(before.functions, after.functions);
  const auto record_drops = [&](const char* reason, std::size_t function_count) {
    if (function_count > 0) changes.drop_counts[reason] += function_count;
  };
  record_drops("functions that the fix removed", before.functions.size() - matches.size());
  record_drops("functions that the fix added", after.functions.size() - matches.size());

  std::vector<bool> is_unchanged(before.functions.size());
  for (const auto& [i, j] : matches) {
    auto& earlier = before.functions[i].sample;
    auto& later = after.functions[j].sample;
    // Renaming a captured variable changes a nested function's fingerprint, but not the outermost
    // one's.
    is_unchanged[i] =
        earlier.fingerprint == later.fingerprint || is_unchanged[before.contexts[i].outermost];
    if (is_unchanged[i]) {
      if (earlier.text != later.text)
        record_drops("functions changed only in comments, layout or names", 1);
    } else if (before.contexts[i].exclusive_fingerprint ==
               after.contexts[j].exclusive_fingerprint) {
      record_drops("functions changed only inside a nested one", 1);
    } else {
      changes.pairs.push_back({std::move(earlier), std::move(later)});
    }
  }
}

}  // namespace

CommitChanges find_changed_functions(const git::Repository& repository, const git::ObjectId& commit,
                                     syntax::Units units) {
  CommitChanges changes{.commit = repository.read_commit(commit)};
  if (changes.commit.parents.empty()) {
    if (repository.is_shallow())
      throw Error("the commit's parent is missing from this shallow clone");
    ++changes.drop_counts["commits without a parent"];
    return changes;
  }

  RevisionFunctions before;
  RevisionFunctions after;
  const auto parent = repository.read_commit(changes.commit.parents.front());
  for (const auto& file :
       git::TreeReader(repository).diff_trees(parent.tree, changes.commit.tree)) {
    const auto* language = detect_changed_language(repository, file, units);
    if (language == nullptr) {
      ++changes.drop_counts["files that are not source in a supported language"];
    } else if (syntax::classify_path(file.path) == syntax::PathKind::test) {
      ++changes.drop_counts["files of test code"];
    } else {
      try {
        parse_file_change(repository, file, *language, units, before, after);
      } catch (const syntax::FileSkipped& reason) {
        ++changes.drop_counts[std::string("files skipped: ") + reason.what()];
      } catch (const Error&) {
        ++changes.drop_counts["files missing from the clone"];
        changes.missing_files.push_back(file.path);
      }
    }
  }
  pair_functions(before, after, changes);
  if (changes.pairs.empty()) ++changes.drop_counts["commits that change no function"];
  return changes;
}

}  // namespace vulnlore::diff
