#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace vulnlore::table {

struct Cell;

/// Serialized JSON that is written verbatim.
struct RawJson {
  std::string text;
};

/// Written with every digit needed to round-trip. A plain `double` gets six significant digits.
struct ExactNumber {
  double value = 0;
};

struct List {
  std::vector<Cell> items;
};

struct Object {
  std::vector<std::pair<std::string, Cell>> members;
};

/// One value of an output row. `std::monostate` is null.
struct Cell : std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string,
                           std::vector<std::string>, RawJson, ExactNumber, List, Object> {
  using variant::variant;
};

List make_list(const auto& items) {
  List list;
  for (const auto& item : items) list.items.emplace_back(item);
  return list;
}

std::string to_json(const Cell& cell);
/// Returns `{"name":value,...}`.
std::string format_json_object(const std::vector<std::string>& names,
                               const std::vector<Cell>& values);
/// Formats `cell` for CSV and terminal output. Strings of a vector are joined with "; ", and a List
/// or an Object is JSON text.
std::string to_text(const Cell& cell);
bool is_number(const Cell& cell);

}  // namespace vulnlore::table
