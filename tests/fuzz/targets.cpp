// Fuzz targets for `scripts/fuzz`. An Error is a valid rejection; any other exception, a sanitizer
// report, a violated invariant or a timeout is a finding.

#include <cstdlib>
#include <fstream>
#include <map>

#include "advisory/commit_index/releases.hpp"
#include "advisory/extract/annotated_text.hpp"
#include "advisory/locate/weights.hpp"
#include "advisory/record/reader.hpp"
#include "advisory/version/notation.hpp"
#include "advisory/version/order.hpp"
#include "analysis/metrics/metrics.hpp"
#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/formats/row_reader.hpp"
#include "base/storage/binary.hpp"
#include "base/text.hpp"
#include "ml/tagger/text_records.hpp"
#include "ml/transformer/tokenizer.hpp"
#include "ml/transformer/weight_files.hpp"
#include "scan/classifier/classifier.hpp"
#include "scan/marks/marks.hpp"
#include "scan/ranker/ranker.hpp"
#include "source/syntax/language.hpp"
#include "source/syntax/parse.hpp"

namespace vulnlore {
namespace {

namespace fs = std::filesystem;

void check_invariant(bool condition) {
  if (!condition) std::abort();
}

void ignore_error(const Error& /*error*/) {}

void run_ignoring_errors(const auto& operation) try { operation(); } catch (const Error& error) {
  ignore_error(error);
}

/// Writes `bytes` to a file in the fuzzer's working directory.
fs::path write_input_file(std::string_view bytes) {
  // Truncating the existing file would block on disk I/O.
  fs::remove("input");
  std::ofstream("input", std::ios::binary) << bytes;
  return "input";
}

transformer::Tokenizer load_tokenizer(const std::string& family) {
  const auto directory = fs::path(VULNLORE_SOURCE_DIR) / "tests/fixtures/encoders" / family;
  std::map<std::string, std::string> files;
  for (const auto& entry : fs::directory_iterator(directory)) {
    const auto name = entry.path().filename().string();
    if (transformer::is_tokenizer_file(name)) files[name] = read_file(entry.path(), SIZE_MAX);
  }
  return {files, directory};
}

void check_tokens(const transformer::Tokenizer& tokenizer, std::string_view text) {
  for (const auto& token : tokenizer.tokenize(text)) {
    check_invariant(token.begin <= token.end && token.end <= text.size());
    check_invariant(token.id >= 0 && token.id <= tokenizer.get_max_token_id());
  }
}

void fuzz_tokenizers(std::string_view bytes) {
  static const auto word_pieces = load_tokenizer("bert");
  static const auto byte_pairs = load_tokenizer("roberta");
  const auto text = to_utf8(std::string(bytes));
  check_tokens(word_pieces, text);
  check_tokens(byte_pairs, text);
  if (bytes.starts_with('{')) {
    check_tokens({{{"tokenizer.json", std::string(bytes)}}, "folder"}, "Lark 1.2 is naïve");
  }
}

void fuzz_weights(std::string_view bytes) {
  const auto file = write_input_file(bytes);
  run_ignoring_errors([&] { transformer::read_safetensors(file); });
  transformer::read_pytorch(file);
}

/// `bytes` is the envelope's payload, because no mutated frame would pass the checksum.
void fuzz_models(std::string_view bytes) {
  const auto frame = storage::compress_frame(bytes, 1);
  run_ignoring_errors(
      [&] { ranker::load_ranker(write_input_file("vulnlore ranker 1\n" + frame)); });
  run_ignoring_errors(
      [&] { locate::load_locator_model(write_input_file("vulnlore locator 1\n" + frame)); });
  static const auto source = syntax::parse_source("int f(int n) { while (n--) a[n] = 0; }",
                                                  *syntax::find_language_by_id("c"));
  const auto classifier =
      classifier::load_classifier(write_input_file("vulnlore classifier 1\n" + frame));
  const auto score = classifier->score_functions(source).front();
  check_invariant(score >= 0 && score <= 1);
  std::ignore = classifier->explain_score(source, source.functions.front());
}

void fuzz_ranges(std::string_view bytes) {
  const auto text = to_utf8(std::string(bytes));
  if (const auto parsed = version::parse_ranges(text)) version::format_vers(*parsed);
  commit_index::parse_tag_version(text);
  const auto left = text.substr(0, text.size() / 2);
  const auto right = text.substr(left.size());
  for (int number = 0; number <= static_cast<int>(version::Scheme::packagist); ++number) {
    const auto scheme = static_cast<version::Scheme>(number);
    check_invariant(std::is_lt(version::compare(left, right, scheme)) ==
                    std::is_gt(version::compare(right, left, scheme)));
  }
}

void fuzz_tables(std::string_view bytes) {
  static const std::vector<formats::Field> fields = {{.names = {"label"}, .required = true},
                                                     {.names = {"text"}, .verbatim = true}};
  formats::read_rows(
      write_input_file(bytes), fields,
      [](const formats::Row& row) { check_invariant(row.values.size() == 2); }, ignore_error);
}

void fuzz_advisories(std::string_view bytes) {
  const auto file = write_input_file(bytes);
  record::read_advisories({&file, 1}, [](const record::Advisory&) {}, ignore_error);
}

void fuzz_tags(std::string_view bytes) {
  for (const auto& entry : tagger::read_text_records(write_input_file(bytes))) {
    check_invariant(entry.tags.empty() || entry.tags.size() == entry.words.size());
    for (const auto& word : entry.words) {
      check_invariant(word.begin <= word.end && word.end <= entry.text.size());
    }
  }
}

void fuzz_marks(std::string_view bytes) {
  marks::parse_marks({"marks", decode_unicode(std::string(bytes))}, ignore_error);
}

/// The first line of `bytes` is a file extension that selects the language.
void fuzz_sources(std::string_view bytes) {
  const auto* language =
      syntax::find_language_by_path("file." + std::string(bytes.substr(0, bytes.find('\n'))));
  const auto source =
      syntax::parse_source(to_utf8(std::string(bytes)),
                           language != nullptr ? *language : *syntax::find_language_by_id("cpp"));
  for (const auto& function : source.functions) {
    check_invariant(function.start_line <= function.end_line);
    metrics::compute_metrics(source, function);
  }
}

/// Span markers in `bytes` replace the tagger's output.
void fuzz_descriptions(std::string_view bytes) {
  extract::convert_to_affected(extract::extract_from_markup(to_utf8(std::string(bytes))));
}

}  // namespace
}  // namespace vulnlore

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace vulnlore;
  static const auto target =
      std::map<std::string, void (*)(std::string_view)>{
          {"advisories", fuzz_advisories}, {"marks", fuzz_marks},   {"models", fuzz_models},
          {"prose", fuzz_descriptions},    {"ranges", fuzz_ranges}, {"sources", fuzz_sources},
          {"tables", fuzz_tables},         {"tags", fuzz_tags},     {"tokenizers", fuzz_tokenizers},
          {"weights", fuzz_weights},
      }
          .at(std::getenv("VULNLORE_FUZZ_TARGET"));
  run_ignoring_errors([&] { target({reinterpret_cast<const char*>(data), size}); });
  return 0;
}
