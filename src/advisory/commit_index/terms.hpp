#pragma once

// Hashes descriptions, commit messages, paths and code into one term space, so that they can be
// matched.

#include <array>
#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace vulnlore::commit_index {

/// The part of a commit in which a term occurs.
enum class CommitField : std::uint8_t {
  subject,
  body,
  path,
  /// The names of the functions that enclose the changed lines.
  function,
  /// Production code: terms of added lines that are not in the removed or context lines.
  added,
  /// Production code: terms of removed or context lines.
  code,
  /// Added lines of files that are not source code, such as a changelog.
  notes,
  tests,
};
constexpr std::array field_names = {"subject", "body", "path",  "function",
                                    "added",   "code", "notes", "tests"};
constexpr std::size_t field_count = field_names.size();

/// A hash whose lowest bits are reserved for a CommitField.
using Term = std::uint32_t;

constexpr Term set_field(Term term, CommitField field) { return term | static_cast<Term>(field); }
constexpr std::size_t get_field(Term term) { return term % field_count; }
constexpr Term clear_field(Term term) { return term - get_field(term); }

/// Stems `word`, so that "Deserializing" and "deserializer" give the same term.
Term make_word_term(std::string_view word);
/// Returns the term of the bigram (`first`, `second`).
Term make_pair_term(Term first, Term second);
/// Hashes `name` unstemmed: an identifier, file name, id ("CVE-2020-1234"), number or version.
Term make_name_term(std::string_view name);

using TextVisitor = std::function<void(std::string_view)>;

/// Calls `visit` for each maximal sequence of letters, digits and underscores in `text`.
void for_each_identifier(std::string_view text, const TextVisitor& visit);
/// Returns true for a multi-part `identifier` such as "read_chunk" or "readChunk", and false for
/// "Read".
bool is_compound(std::string_view identifier);
/// Calls `visit` for each hyphenated id in `text`, such as "CVE-2020-1234", "WW-4641" or a GHSA id.
void for_each_id(std::string_view text, const TextVisitor& visit);
/// Calls `visit` for each dotted number in `text`, such as "1.2.3" or "7.0.1-10".
void for_each_version(std::string_view text, const TextVisitor& visit);

/// Appends the words and compound identifiers of `text` to `terms`, tagged with `field`.
void add_terms(std::string_view text, CommitField field, std::vector<Term>& terms);

}  // namespace vulnlore::commit_index
