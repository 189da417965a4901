#include "base/table/cell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "base/formats/json.hpp"

namespace vulnlore::table {
namespace {

/// Appends to one buffer, because building a document tree per row would dominate large exports.
struct JsonAppender {
  std::string& json;

  void operator()(const Cell& cell) const { std::visit(*this, cell); }
  void operator()(std::monostate /*null*/) const { json += "null"; }
  void operator()(std::integral auto value) const { json += fmt::to_string(value); }
  void operator()(double number) const {
    json += std::isfinite(number) ? fmt::format("{:.6g}", number) : "null";
  }
  void operator()(ExactNumber number) const {
    json += std::isfinite(number.value) ? fmt::to_string(number.value) : "null";
  }
  void operator()(const std::string& text) const {
    // Fast path: most strings are identifiers, for which serializer setup costs more than the copy.
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (std::ranges::all_of(text, is_plain)) {
      json.append(1, '"').append(text).append(1, '"');
    } else {
      json += formats::dump_json(nlohmann::json(text));
    }
  }
  void operator()(const RawJson& raw) const { json += raw.text; }
  void operator()(const std::vector<std::string>& strings) const { append_all('[', strings, ']'); }
  void operator()(const List& list) const { append_all('[', list.items, ']'); }
  void operator()(const Object& object) const { append_all('{', object.members, '}'); }
  template <class Name, class Value>
  void operator()(const std::pair<Name, Value>& member) const {
    (*this)(member.first);
    json += ':';
    (*this)(member.second);
  }

  void append_all(char opening, const auto& items, char closing) const {
    json += opening;
    for (bool is_first = true; const auto& item : items) {
      if (!std::exchange(is_first, false)) json += ',';
      (*this)(item);
    }
    json += closing;
  }
};

struct TextFormatter {
  const Cell& cell;

  std::string operator()(std::monostate /*null*/) const { return ""; }
  std::string operator()(const std::string& text) const { return text; }
  std::string operator()(double number) const {
    return std::isfinite(number) ? to_json(cell) : "undefined";
  }
  std::string operator()(ExactNumber number) const { return (*this)(number.value); }
  std::string operator()(const std::vector<std::string>& strings) const {
    return fmt::to_string(fmt::join(strings, "; "));
  }
  std::string operator()(const auto& /*value*/) const { return to_json(cell); }
};

}  // namespace

std::string to_json(const Cell& cell) {
  std::string json;
  JsonAppender{json}(cell);
  return json;
}

std::string format_json_object(const std::vector<std::string>& names,
                               const std::vector<Cell>& values) {
  const auto get_member = [&](std::size_t i) {
    return std::pair<const std::string&, const Cell&>(names[i], values.at(i));
  };
  std::string json;
  JsonAppender{json}.append_all(
      '{', std::views::iota(0UZ, names.size()) | std::views::transform(get_member), '}');
  return json;
}

std::string to_text(const Cell& cell) { return std::visit(TextFormatter{cell}, cell); }

bool is_number(const Cell& cell) {
  return std::holds_alternative<std::int64_t>(cell) ||
         std::holds_alternative<std::uint64_t>(cell) || std::holds_alternative<double>(cell) ||
         std::holds_alternative<ExactNumber>(cell);
}

}  // namespace vulnlore::table
