#include "app/python/rows.hpp"

#include <charconv>
#include <cmath>
#include <ranges>
#include <utility>

namespace vulnlore::python {
namespace {

nb::object convert_cell(const table::Cell& cell);

struct CellConverter {
  nb::object operator()(std::monostate /*null*/) const { return nb::none(); }
  nb::object operator()(bool value) const { return nb::bool_(value); }
  nb::object operator()(std::int64_t value) const { return nb::int_(value); }
  nb::object operator()(std::uint64_t value) const { return nb::int_(value); }

  /// Rounds like the text formats, so that a row has the same values in every interface.
  nb::object operator()(double value) const {
    const auto text = table::to_text(value);
    std::from_chars(text.data(), text.data() + text.size(), value);
    return (*this)(table::ExactNumber{value});
  }

  nb::object operator()(table::ExactNumber number) const {
    if (!std::isfinite(number.value)) return nb::none();
    return nb::float_(number.value);
  }

  nb::object operator()(const std::string& text) const {
    auto* const decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
    if (decoded == nullptr) throw nb::python_error();
    return nb::steal(decoded);
  }

  nb::object operator()(const std::vector<std::string>& texts) const {
    nb::list list;
    for (const auto& text : texts) list.append((*this)(text));
    return list;
  }

  nb::object operator()(const table::List& cells) const {
    nb::list list;
    for (const auto& cell : cells.items) list.append(convert_cell(cell));
    return list;
  }

  nb::object operator()(const table::Object& object) const {
    nb::dict dict;
    for (const auto& [name, cell] : object.members) dict[(*this)(name)] = convert_cell(cell);
    return dict;
  }

  nb::object operator()(const table::RawJson& json) const {
    return nb::module_::import_("json").attr("loads")((*this)(json.text));
  }
};

nb::object convert_cell(const table::Cell& cell) { return std::visit(CellConverter(), cell); }

}  // namespace

void RowCollector::set_columns(std::span<const std::string> columns) {
  columns_.assign_range(columns);
}

void RowCollector::add_row(std::vector<table::Cell> row) { rows_.push_back(std::move(row)); }

nb::list RowCollector::take_rows() {
  const auto keys =
      columns_ | std::views::transform(CellConverter()) | std::ranges::to<std::vector>();
  nb::list dicts;
  for (auto& row : std::exchange(rows_, {})) {
    nb::dict dict;
    for (const auto& [key, cell] : std::views::zip(keys, row)) dict[key] = convert_cell(cell);
    dicts.append(dict);
    row = std::vector<table::Cell>();  // Keeps the peak memory near that of one copy.
  }
  return dicts;
}

}  // namespace vulnlore::python
