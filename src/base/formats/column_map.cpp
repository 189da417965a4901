#include "base/formats/column_map.hpp"

#include <algorithm>
#include <utility>

#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::formats {

std::string normalize_column_name(std::string_view name) {
  std::string key = to_lower(name);
  std::erase_if(key, [](char c) { return !is_letter(c) && !is_digit(c); });
  return key;
}

ColumnMap::ColumnMap(std::span<const Field> fields, std::span<const std::string> names)
    : fields_(fields) {
  for (const auto& name : names) keys_.push_back(normalize_column_name(name));
  for (const auto& field : fields) {
    auto& column = columns_.emplace_back();
    for (const auto name : field.names) {
      const auto found = std::ranges::find(keys_, normalize_column_name(name));
      if (found == keys_.end()) continue;
      column = found - keys_.begin();
      break;
    }
  }
}

std::size_t ColumnMap::count_mapped_fields() const {
  return std::ranges::count_if(columns_, [](auto column) { return column.has_value(); });
}

const Field* ColumnMap::find_missing_field(std::size_t column_count) const {
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    if (fields_[i].required && columns_[i].value_or(column_count) >= column_count)
      return &fields_[i];
  }
  return nullptr;
}

std::optional<std::size_t> ColumnMap::find_duplicate_column() const {
  for (const auto column : columns_) {
    if (column && std::ranges::count(keys_, keys_[*column]) > 1) return column;
  }
  return std::nullopt;
}

Row ColumnMap::make_row(
    const std::function<std::string(const Field&, std::size_t)>& get_cell) const {
  Row row;
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    auto cell = columns_[i] ? get_cell(fields_[i], *columns_[i]) : "";
    row.values.push_back(fields_[i].verbatim ? std::move(cell) : std::string(trim_cell(cell)));
  }
  return row;
}

}  // namespace vulnlore::formats
