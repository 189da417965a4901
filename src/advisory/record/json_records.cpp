#include "advisory/record/json_records.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::record {
namespace {

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

/// Returns the last 32 non-whitespace characters of `text`.
std::string get_compact_suffix(std::string_view text) {
  constexpr std::size_t suffix_length = 32;
  std::string tail;
  for (auto iterator = text.rbegin(); iterator != text.rend() && tail.size() < suffix_length;
       ++iterator) {
    if (!is_space(*iterator)) tail += *iterator;
  }
  return {tail.rbegin(), tail.rend()};
}

/// CSAF also has a `vulnerabilities` array, but its `cve` member is a string.
bool opens_feed(std::string_view text) {
  const auto tail = get_compact_suffix(text);
  return tail.ends_with(R"("vulnerabilities":[{"cve":{)") || tail.ends_with(R"("vulns":[{)");
}

/// Whether the first two non-empty lines of `start` each begin a JSON object.
bool is_json_lines(std::string_view start) {
  const auto lines = formats::normalize_line_endings(start);
  const auto text = formats::skip_to_data(lines);
  const auto first = trim_whitespace(text.substr(0, text.find('\n')));
  return first.size() > 1 && first.starts_with('{') && !first.ends_with('[') &&
         formats::skip_to_data(text.substr(first.size())).starts_with('{');
}

class RecordSplitter {
 public:
  using Results = std::vector<std::expected<JsonRecord, Error>>;

  explicit RecordSplitter(const TextStream& stream)
      : file_(stream.name),
        is_json_lines_(is_json_lines(stream.first_chunk)),
        line_end_(stream.first_chunk.contains('\n') ? '\n' : '\r') {}

  /// Returns the records that end in `text`.
  Results consume_chunk(std::string_view text) {
    for (char c : text) {
      // A first line longer than the first chunk may still end in "\r\n".
      if (c == '\n' && std::exchange(line_end_, c) == '\r' && follows_line_end_) continue;
      if (c == line_end_) c = '\n';
      follows_line_end_ = c == '\n';
      if (c == '\n') ++line_;
      if (depth_ == 0) {
        consume_between_records(c);
      } else if (c == '\n' && is_json_lines_ && !in_list_) {
        end_record();
      } else {
        consume_inside_record(c);
      }
    }
    return std::exchange(results_, {});
  }

  Results finish() {
    flush_unexpected_text();
    if (depth_ > 0) {
      end_record();
    } else if (in_list_) {
      add_error(line_, "the file ends before its list of records does");
    }
    return std::exchange(results_, {});
  }

 private:
  void add_error(std::size_t line, const std::string& message) {
    results_.emplace_back(std::unexpect, file_, line, message);
  }

  void consume_between_records(char c) {
    constexpr std::size_t max_unexpected_bytes = 100;
    if (c == '\n') flush_unexpected_text();
    // Each of several concatenated files may start with a byte-order mark.
    if (c == '{' && formats::trim_cell(unexpected_text_).empty()) unexpected_text_.clear();
    if (!unexpected_text_.empty()) {
      if (unexpected_text_.size() < max_unexpected_bytes) unexpected_text_ += c;
    } else if (c == '{') {
      record_ = c;
      record_line_ = line_;
      depth_ = 1;
      is_envelope_ = false;
    } else if (c == '[' && !in_list_ && !is_json_lines_) {
      in_list_ = true;
    } else if (c == ']' && in_list_) {
      in_list_ = false;
      // The text after a feed's array is the remainder of the enclosing object.
      is_envelope_ = std::exchange(in_feed_, false);
      depth_ = is_envelope_ ? 1 : 0;
    } else if (!is_space(c) && c != ',') {
      unexpected_text_ = c;
      record_line_ = line_;
    }
  }

  void flush_unexpected_text() {
    if (formats::is_data_line(unexpected_text_)) add_error(record_line_, "expected a JSON object");
    unexpected_text_.clear();
  }

  void consume_inside_record(char c) {
    is_too_large_ = record_.size() == max_record_bytes;
    if (!is_too_large_) record_ += c;
    if (in_string_) {
      // JSON strings cannot contain a newline, so a missing quote affects only one line.
      in_string_ = c != '\n' && (escaped_ || c != '"');
      escaped_ = in_string_ && !escaped_ && c == '\\';
    } else if (c == '"') {
      in_string_ = true;
    } else if (c == '{' || c == '[') {
      ++depth_;
      if (c == '{' && depth_ <= 4 && !in_list_ && !is_too_large_ && opens_feed(record_))
        enter_feed();
    } else if ((c == '}' || c == ']') && --depth_ == 0) {
      end_record();
    }
  }

  /// Discards the enclosing object from `record_`, keeping the partial first element.
  void enter_feed() {
    record_.erase(0, record_.find('{', record_.rfind('[')));
    record_line_ = line_ - std::ranges::count(record_, '\n');
    depth_ = std::ranges::count(record_, '{');
    in_list_ = in_feed_ = true;
  }

  void end_record() {
    if (std::exchange(is_too_large_, false)) {
      add_error(record_line_, "this record is larger than 64 MiB");
    } else if (!is_envelope_) {
      results_.emplace_back(JsonRecord{std::move(record_), record_line_});
    }
    record_.clear();
    depth_ = 0;
    in_string_ = escaped_ = false;
  }

  const std::filesystem::path& file_;
  Results results_;
  const bool is_json_lines_;
  char line_end_;

  std::string record_;
  /// A prefix of the text between records on the current line.
  std::string unexpected_text_;
  std::size_t line_ = 1;
  std::size_t record_line_ = 1;
  std::ptrdiff_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_list_ = false;
  bool in_feed_ = false;
  bool is_envelope_ = false;
  bool is_too_large_ = false;
  bool follows_line_end_ = false;
};

ResultStream<JsonRecord> generate_records(TextStream stream) {
  RecordSplitter splitter(stream);
  for (auto text = stream.first_chunk; !text.empty(); text = stream.read_chunk()) {
    for (auto& result : splitter.consume_chunk(text)) co_yield std::move(result);
  }
  for (auto& result : splitter.finish()) co_yield std::move(result);
}

}  // namespace

ResultStream<JsonRecord> split_json_records(TextStream stream) {
  return generate_records(std::move(stream));
}

}  // namespace vulnlore::record
