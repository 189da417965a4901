#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/formats/row_reader.hpp"

namespace vulnlore::formats {

/// Lowercases `name` and removes all characters except letters and digits.
std::string normalize_column_name(std::string_view name);

/// Maps each requested field to a column of a CSV header or a key of a JSON object.
class ColumnMap {
 public:
  ColumnMap(std::span<const Field> fields, std::span<const std::string> names);

  [[nodiscard]] std::size_t count_mapped_fields() const;
  /// Returns a required field that is not among the first `column_count` columns, or null.
  [[nodiscard]] const Field* find_missing_field(std::size_t column_count) const;
  /// Returns a mapped column whose name occurs more than once.
  [[nodiscard]] std::optional<std::size_t> find_duplicate_column() const;

  [[nodiscard]] Row make_row(
      const std::function<std::string(const Field&, std::size_t column)>& get_cell) const;

 private:
  std::span<const Field> fields_;
  std::vector<std::string> keys_;
  std::vector<std::optional<std::size_t>> columns_;
};

}  // namespace vulnlore::formats
