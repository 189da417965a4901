#pragma once

// The terms of a function: identifier words, callee names, keywords, and words in strings and
// comments.

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::index {

enum class TermKind : std::uint8_t {
  word,
  callee,
  name_word,
  string_word,
  comment_word,
  syntax,
  path_word,
  /// A complete identifier, not split into words.
  identifier
};

/// The low 3 bits contain the `TermKind`.
using TermHash = std::uint32_t;

TermHash hash_term(TermKind kind, std::string_view spelling);
constexpr TermKind get_term_kind(TermHash hash) { return static_cast<TermKind>(hash & 7U); }

/// The distinct terms of one file.
struct Vocabulary {
  std::vector<TermHash> hashes;
  /// The concatenated term texts; `ends` has the end offset of each.
  std::string spellings;
  std::vector<std::uint32_t> ends;

  [[nodiscard]] std::string_view get_spelling(std::size_t index) const {
    const auto begin = index == 0 ? 0 : ends[index - 1];
    return std::string_view(spellings).substr(begin, ends[index] - begin);
  }
  void fields(auto& io) { io(hashes, spellings, ends); }
};

/// Adds terms to a `Vocabulary` and returns their distinct indices.
class TermCollector {
 public:
  explicit TermCollector(Vocabulary& vocabulary) : vocabulary_(vocabulary) {}

  std::vector<std::uint32_t> collect_function_terms(const syntax::ParsedFile& source,
                                                    const syntax::Function& function);
  std::vector<std::uint32_t> collect_path_terms(std::string_view path);

 private:
  /// Returns false if the term was already collected for the current function.
  bool add_term(TermKind kind, std::string_view spelling);
  void add_identifier(std::string_view text);
  void add_words(TermKind kind, std::string_view text);
  std::vector<std::uint32_t> take_terms();

  Vocabulary& vocabulary_;
  std::unordered_map<TermHash, std::uint32_t> indices_by_hash_;
  std::vector<std::uint32_t> collected_;
  std::vector<bool> is_collected_;
};

}  // namespace vulnlore::index
