#include "source/syntax/notebook.hpp"

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <spanstream>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "base/words.hpp"
#include "source/syntax/limits.hpp"

namespace vulnlore::syntax {
namespace {

using Json = nlohmann::json;

/// Reads the cells as SAX events, because a JSON document does not record line numbers.
class NotebookReader final : public Json::json_sax_t {
 public:
  explicit NotebookReader(std::string_view json) : json_(json), stream_(json) {}

  std::string read_code() {
    if (!Json::sax_parse(stream_, this)) throw FileSkipped("a notebook that is not valid JSON");
    if (!to_lower(language_).contains("python")) {
      throw FileSkipped("a notebook whose kernel is not Python");
    }
    return std::move(code_);
  }

  bool start_object(std::size_t /*size*/) override {
    keys_.emplace_back();
    return keys_.size() < max_bracket_depth;
  }
  bool key(std::string& name) override {
    keys_.back() = std::move(name);
    return true;
  }
  bool string(std::string& value) override {
    if (is_in_cell()) {
      if (keys_.back() == "cell_type") is_code_cell_ = value == "code";
      // In nbformat 3, the key of a cell's source is "input".
      if (keys_.back() == "source" || keys_.back() == "input") {
        cell_strings_.emplace_back(get_line_index(), std::move(value));
      }
    } else if (keys_.size() == 3 && keys_[0] == "metadata" &&
               (keys_[2] == "language" || (keys_[1] == "language_info" && keys_[2] == "name"))) {
      language_ = std::move(value);
    }
    return true;
  }
  bool end_object() override {
    if (is_in_cell()) finish_cell();
    keys_.pop_back();
    return true;
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(Json::number_integer_t /*value*/) override { return true; }
  bool number_unsigned(Json::number_unsigned_t /*value*/) override { return true; }
  bool number_float(Json::number_float_t /*value*/, const std::string& /*text*/) override {
    return true;
  }
  bool binary(Json::binary_t& /*value*/) override { return true; }
  bool start_array(std::size_t /*size*/) override { return true; }
  bool end_array() override { return true; }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& /*error*/) override {
    return false;
  }

 private:
  /// True if the innermost open object is a cell. nbformat 3 nests "cells" in "worksheets".
  [[nodiscard]] bool is_in_cell() const {
    return (keys_.size() == 2 && keys_[0] == "cells") ||
           (keys_.size() == 3 && keys_[0] == "worksheets" && keys_[1] == "cells");
  }

  /// Returns the 0-based line in `json_` of the stream's current position.
  std::size_t get_line_index() {
    const auto offset = static_cast<std::size_t>(stream_.tellg());
    json_line_ += std::ranges::count(json_.substr(counted_bytes_, offset - counted_bytes_), '\n');
    counted_bytes_ = offset;
    return json_line_;
  }

  /// True for a code cell without a cell magic, such as `%%bash`, that selects another language.
  [[nodiscard]] bool is_python_cell() const {
    static const WordSet python_magics("time timeit capture prun");
    if (!is_code_cell_ || cell_strings_.empty()) return false;
    const std::string_view first = cell_strings_.front().second;
    return !first.starts_with("%%") ||
           python_magics.contains(first.substr(2, first.find_first_of(" \r\n") - 2));
  }

  void finish_cell() {
    if (!is_python_cell()) cell_strings_.clear();
    std::string line;
    for (const auto& [line_index, text] : cell_strings_) {
      if (line.empty()) pad_to_line(line_index);
      for (const char c : text) {
        if (c == '\n') append_line(std::exchange(line, {}));
        if (c != '\n') line += c;
      }
    }
    if (!line.empty()) append_line(line);
    cell_strings_.clear();
    is_code_cell_ = false;
  }

  void pad_to_line(std::size_t line_index) {
    for (; code_line_ < line_index; ++code_line_) code_ += '\n';
  }

  /// Appends `line` to `code_`. A magic becomes a comment, with `pass` if it is inside a block.
  void append_line(std::string_view line) {
    const auto indentation = std::min(line.find_first_not_of(" \t"), line.size());
    const auto statement = line.substr(indentation);
    const bool is_magic = statement.size() > 1 && std::string_view("%!?").contains(statement[0]) &&
                          statement[1] != '=' && (statement[1] != ' ' || statement[0] == '!');
    code_.append(line.substr(0, indentation));
    if (is_magic) code_.append(indentation > 0 ? "pass  # " : "# ");
    code_.append(statement) += '\n';
    ++code_line_;
  }

  std::string_view json_;
  std::ispanstream stream_;
  /// The current key of each open object.
  std::vector<std::string> keys_;
  std::string language_ = "python";
  /// The source strings of the current cell, with their 0-based lines in `json_`.
  std::vector<std::pair<std::size_t, std::string>> cell_strings_;
  bool is_code_cell_ = false;
  std::size_t counted_bytes_ = 0;
  std::size_t json_line_ = 0;
  std::string code_;
  std::size_t code_line_ = 0;
};

}  // namespace

std::string extract_notebook_code(std::string_view json) {
  return NotebookReader(json).read_code();
}

}  // namespace vulnlore::syntax
