#pragma once

// Capitalization and position features of names. They supplement the tagger, which sees lowercase
// text and was trained on few phrasings.

#include <cstddef>
#include <vector>

#include "advisory/extract/document.hpp"

namespace vulnlore::extract {

/// Whether the word at `word_index` is "®", "™", or one of the three words of "(R)" or "(TM)".
bool is_trademark(const Document& document, std::size_t word_index);

/// Whether `word_index` is the last word of a phrase such as "on Linux" or "for Windows".
bool is_platform(const Document& document, std::size_t word_index);

/// Whether a name boundary just before `word_index` would split a capitalized name.
bool continues_name(const Document& document, std::size_t word_index);

/// Splits `run` if it lists several names: "A, B and C", or "Gate and Gate Cloud". Otherwise
/// returns `run` itself, as for "Backup and Restore" or a name followed by a slogan.
std::vector<Span> split_name_list(const Document& document, Span run);

/// Returns one value per word: 1 in a capitalized name (or list of names) that versions follow,
/// -1 between such a name and its versions, and 0 otherwise.
std::vector<int> compute_version_adjacency(const Document& document);

}  // namespace vulnlore::extract
