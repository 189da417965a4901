#pragma once

// Readers for the tagger's training and input files.

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ml/tagger/sentence.hpp"

namespace vulnlore::tagger {

constexpr std::size_t max_text_file_size = std::size_t{256} << 20;

/// One sentence or report from a file.
struct TextRecord {
  /// The line number at which the record starts.
  std::size_t line = 0;
  /// The record's identifier; empty if the input has no id.
  std::string id;
  /// For pre-tokenized input, the words joined with spaces.
  std::string text;
  /// The byte range of each word in `text`.
  std::vector<Extent> words;
  /// One tag per word; empty if the file has no tags.
  std::vector<std::string> tags;

  void add_word(std::string_view word);
};

enum class TextFormat { detect, conll, jsonl, csv, text };

/// Reads CoNLL or JSON Lines. Every sentence must be tagged.
std::vector<Sentence> read_labeled_sentences(const std::filesystem::path& file);

/// Reads any `TextFormat`. Detection chooses CoNLL over plain text if lines have a single word,
/// optionally followed by "O" or a tag in `known_tags`.
std::vector<TextRecord> read_text_records(const std::filesystem::path& file,
                                          TextFormat format = TextFormat::detect,
                                          std::span<const std::string> known_tags = {});

/// Reads one name per line.
std::vector<Words> read_names(const std::filesystem::path& file);

// Helpers shared by the format parsers.

/// Parses one word per line with the tag in the last field, and an empty line between sentences.
std::vector<TextRecord> parse_conll(std::string_view text, const std::filesystem::path& file);
/// Parses objects with `text` and `spans`, or with `tokens` and `tags`.
std::vector<TextRecord> parse_text_json_lines(std::string_view text,
                                              const std::filesystem::path& file);
/// Converts an IO, BIO, BIOES or BILOU `tag` to IO or BIO.
std::string normalize_tag(std::string_view tag);
/// Splits `line` at spaces and tabs.
std::vector<std::string_view> split_fields(std::string_view line);

}  // namespace vulnlore::tagger
