#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/hunk.hpp"
#include "base/text.hpp"

namespace vulnlore::diff {

constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

/// Returns true if `text` has a letter, digit or underscore, and so is more than punctuation.
bool has_word(std::string_view text);

/// Splits `line` into words and single punctuation characters, without a grammar.
std::vector<std::string_view> split_tokens(std::string_view line);

/// Diffs two sequences of hashes. Hunk positions are indices into `before` and `after`.
std::vector<Hunk> diff_hashes(std::span<const std::uint64_t> before,
                              std::span<const std::uint64_t> after);

/// Returns, for each index below `old_size`, its index after `hunks`, or `unmatched` if it is
/// removed.
std::vector<std::uint32_t> map_unchanged(std::span<const Hunk> hunks, std::size_t old_size);
constexpr std::uint32_t unmatched = UINT32_MAX;

}  // namespace vulnlore::diff
