#include "advisory/commit_index/commit_summary.hpp"

#include <algorithm>

#include "advisory/commit_index/enclosing_function.hpp"
#include "advisory/record/identifiers.hpp"
#include "base/error.hpp"
#include "base/file_name.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "source/forge/commit_url.hpp"
#include "source/git/line_diff.hpp"
#include "source/syntax/language.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::commit_index {
namespace {

// Fixes stay below these limits; indexing imports and bulk changes would enlarge the index.
constexpr std::size_t max_indexed_paths = 300;
constexpr std::size_t max_diffed_files = 60;
constexpr std::size_t max_diffed_merge_files = 12;
constexpr std::size_t max_file_bytes = std::size_t{2} << 20;
constexpr std::size_t max_hunks = 40;
constexpr std::size_t max_hunk_bytes = 4'000;
constexpr std::size_t max_message_bytes = 4'000;
constexpr std::size_t max_subject_bytes = 200;
constexpr std::size_t max_terms = 6'000;

constexpr std::uint32_t context_lines = 2;
/// Smaller patches, such as a version bump, recur too often to identify a change.
constexpr std::size_t min_patch_bytes = 40;
constexpr std::size_t max_cached_bytes = std::size_t{48} << 20;

CommitField classify_path(std::string_view path) {
  if (syntax::classify_path(path) == syntax::PathKind::test) return CommitField::tests;
  static const WordSet templates(".jsp .ftl .vm .html .groovy .kt .scala .y .l .sh .pl .inc .erb");
  const auto extension = path.substr(std::min(path.rfind('.'), path.size()));
  const bool is_documentation = extension == ".html" && path.contains("doc");
  return syntax::find_language_by_path(path) != nullptr ||
                 (templates.contains(extension) && !is_documentation)
             ? CommitField::code
             : CommitField::notes;
}

/// Random access to lines by number, in time proportional to the distance from the previous access.
class LineCursor {
 public:
  explicit LineCursor(std::string_view text) : text_(text) {}

  std::size_t seek_line(std::uint32_t line) {
    for (; line_ > line; --line_) offset_ = offset_ < 2 ? 0 : text_.rfind('\n', offset_ - 2) + 1;
    for (; line_ < line && offset_ < text_.size(); ++line_) {
      offset_ = std::min(text_.find('\n', offset_), text_.size() - 1) + 1;
    }
    return offset_;
  }

  std::string_view read_lines(std::uint32_t first, std::uint32_t end) {
    const auto begin = seek_line(first);
    return text_.substr(begin, std::min(seek_line(end) - begin, max_hunk_bytes));
  }

 private:
  std::string_view text_;
  std::uint32_t line_ = 0;
  std::size_t offset_ = 0;
};

class SummaryBuilder {
 public:
  explicit SummaryBuilder(CommitSummary& summary) : summary_(summary) {}

  void add_message(std::string_view text, CommitField field) {
    add_terms(text, field, get_terms());
    summary_.mentions_advisory |= add_references(text, field);
    Term previous = 0;
    for_each_word(text, [&](std::string_view word) {
      const auto term = make_word_term(word);
      if (previous != 0) get_terms().push_back(set_field(make_pair_term(previous, term), field));
      previous = term;
    });
    for_each_identifier(text, [&](std::string_view run) {
      if (std::ranges::all_of(run, is_digit)) add_name(run, field);
    });
  }

  void add_path(std::string_view path, CommitField kind) {
    const auto field = kind == CommitField::tests ? CommitField::tests : CommitField::path;
    const auto slash = path.rfind('/');
    const auto name = path.substr(slash + 1);
    add_terms(path.substr(0, path.size() - name.size() + std::min(name.rfind('.'), name.size())),
              field, get_terms());
    add_name(name, field);
    if (slash != std::string_view::npos && slash > 0) {
      add_name(path.substr(path.rfind('/', slash - 1) + 1), field);
    }
    summary_.notes_mention_advisory |= add_references(name, CommitField::tests);
  }

  void add_change(std::string_view path, std::string_view before, std::string_view after,
                  CommitField kind) {
    LineCursor old_lines(before);
    LineCursor new_lines(after);
    const auto hunks = git::diff_lines(before, after, git::Whitespace::significant);
    for (std::size_t hunk_count = 0; const auto& hunk : hunks) {
      if (kind == CommitField::code) {
        summary_.statistics.added_line_count += hunk.new_count;
        summary_.statistics.removed_line_count += hunk.old_count;
      }
      if (++hunk_count > max_hunks || get_terms().size() > 4 * max_terms) continue;
      const auto added = new_lines.read_lines(hunk.new_start, hunk.get_new_end());
      summary_.notes_mention_advisory |= add_references(added, kind);
      add_terms(added, kind == CommitField::code ? CommitField::added : kind, get_terms());
      if (kind == CommitField::notes) {
        summary_.notes_category =
            std::max(summary_.notes_category, history::classify_commit_message(added));
      }
      if (kind != CommitField::code) continue;
      const auto first = hunk.old_start - std::min(hunk.old_start, context_lines);
      add_terms(old_lines.read_lines(first, hunk.get_old_end() + context_lines), kind, get_terms());
      count_guards(added);
      const auto function =
          hunk.new_count > 0
              ? find_enclosing_function(after, new_lines.seek_line(hunk.get_new_end() - 1))
              : find_enclosing_function(before, old_lines.seek_line(hunk.old_start));
      add_function(function);
      // The same guard in a different function is a different patch.
      const auto location_hash = hash_bytes(function, hash_bytes(get_file_name(path)));
      add_to_patch(old_lines.read_lines(hunk.old_start, hunk.get_old_end()), location_hash);
      add_to_patch(added, location_hash + 1);
    }
  }

  void finish() {
    std::ranges::sort(get_terms());
    get_terms().erase(std::ranges::unique(get_terms()).begin(), get_terms().end());
    // A term in the old code does not count as added. Field::added and Field::code sort adjacently.
    std::vector<Term> kept;
    for (const auto term : get_terms()) {
      const auto base_term = clear_field(term);
      if (term == set_field(base_term, CommitField::code) && !kept.empty() &&
          kept.back() == set_field(base_term, CommitField::added)) {
        kept.pop_back();
      }
      kept.push_back(term);
    }
    for (const auto term : kept) ++summary_.field_sizes[get_field(term)];
    if (kept.size() > max_terms) {
      std::erase_if(kept,
                    [](Term term) { return CommitField(get_field(term)) > CommitField::function; });
    }
    kept.shrink_to_fit();
    get_terms() = std::move(kept);
    if (patch_bytes_ < min_patch_bytes) summary_.patch_hash = 0;
  }

 private:
  std::vector<Term>& get_terms() { return summary_.terms; }

  void add_name(std::string_view name, CommitField field) {
    get_terms().push_back(set_field(make_name_term(name), field));
  }

  /// Adds the ids and versions in `text`. Returns true if one is an advisory id.
  bool add_references(std::string_view text, CommitField field) {
    bool mentions_advisory = false;
    for_each_id(text, [&](std::string_view id) {
      add_name(id, field);
      mentions_advisory |= record::is_advisory_id(id);
    });
    for_each_version(text, [&](std::string_view version) { add_name(version, field); });
    return mentions_advisory;
  }

  void add_function(std::string_view name) {
    if (name.empty()) return;
    add_name(name, CommitField::function);
    add_terms(name, CommitField::function, get_terms());
  }

  /// Sums the line hashes, so that the result is independent of file order and hunk boundaries.
  void add_to_patch(std::string_view lines, std::uint64_t seed) {
    for (const auto line : split_text(lines, '\n')) {
      const auto content = trim_whitespace(line);
      if (!content.empty()) summary_.patch_hash += hash_bytes(content, seed);
      patch_bytes_ += content.size();
    }
  }

  void count_guards(std::string_view added) {
    static const WordSet guard_keywords("if elif throw raise assert unless");
    for_each_identifier(added, [&](std::string_view word) {
      summary_.statistics.guard_count += guard_keywords.contains(word);
    });
  }

  CommitSummary& summary_;
  std::size_t patch_bytes_ = 0;
};

git::ObjectId parse_trailer_commit(std::string_view trailer, std::string_view message) {
  constexpr std::size_t digit_count = 40;
  const auto offset = message.find(trailer);
  if (offset == std::string_view::npos) return {};
  const auto hash = message.substr(offset + trailer.size(), digit_count);
  return hash.size() == digit_count && forge::is_commit_hash(hash) ? git::ObjectId::from_hex(hash)
                                                                   : git::ObjectId{};
}

}  // namespace

std::string CommitSummarizer::read_text(const git::ObjectId& blob) {
  if (!blob) return "";
  if (auto kept = text_cache_.extract(blob)) {
    cached_bytes_ -= kept.mapped().size();
    return std::move(kept.mapped());
  }
  auto text = repository_.read_blob(blob, max_file_bytes).value_or("");
  if (is_binary(text)) return "";
  return text;
}

void CommitSummarizer::cache_text(const git::ObjectId& blob, std::string text) {
  if (cached_bytes_ > max_cached_bytes) {
    text_cache_.clear();
    cached_bytes_ = 0;
  }
  if (!blob || text_cache_.contains(blob)) return;
  cached_bytes_ += text.size();
  text_cache_[blob] = std::move(text);
}

CommitSummary CommitSummarizer::summarize_commit(const git::Commit& commit,
                                                 const git::ObjectId& parent_tree) {
  const auto subject = commit.get_subject();
  CommitSummary summary{
      .id = commit.id,
      .parents = commit.parents,
      .cherry_pick_source = parse_trailer_commit("cherry picked from commit ", commit.message),
      .reverted_commit = parse_trailer_commit("This reverts commit ", commit.message),
      .time = commit.time,
      .identity_hash = hash_bytes(subject, commit.author_time),
      .subject = subject.substr(0, max_subject_bytes)};
  const auto message = trim_whitespace(commit.message).substr(0, max_message_bytes);
  summary.message_category = history::classify_commit_message(message);
  SummaryBuilder builder(summary);
  builder.add_message(message.substr(0, subject.size()), CommitField::subject);
  builder.add_message(message.substr(std::min(subject.size(), message.size())), CommitField::body);

  const auto changes = trees_.diff_trees(parent_tree, commit.tree);
  auto& statistics = summary.statistics;
  statistics.file_count = changes.size();
  const bool should_diff =
      changes.size() <= (summary.is_merge() ? max_diffed_merge_files : max_diffed_files);
  for (const auto& change : std::span(changes).first(std::min(changes.size(), max_indexed_paths))) {
    const auto kind = classify_path(change.path);
    statistics.code_file_count += kind == CommitField::code;
    statistics.new_code_file_count += kind == CommitField::code && !change.before;
    statistics.test_file_count += kind == CommitField::tests;
    builder.add_path(change.path, kind);
    if (!should_diff || !change.after) continue;
    auto current_blob = change.before;
    try {
      auto before = read_text(change.before);
      current_blob = change.after;
      builder.add_change(change.path, before, read_text(change.after), kind);
      cache_text(change.before, std::move(before));
    } catch (const Error&) {
      summary.missing_blobs.push_back(current_blob);
    }
  }
  builder.finish();
  return summary;
}

}  // namespace vulnlore::commit_index
