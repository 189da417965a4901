#include "app/python/export.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <bit>

#include "base/encoding.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace vulnlore::python {

void Export::Column::append_cell(const table::Cell& cell) {
  const auto row = slots.size() - 1;
  if (row % 8 == 0) validity.push_back(0);
  if (holds_alternative<std::monostate>(cell)) return slots.push_back(text.size());

  validity.back() |= 1U << (row % 8);
  if (const auto* count = get_if<std::uint64_t>(&cell)) return slots.push_back(*count);
  if (const auto* integer = get_if<std::int64_t>(&cell)) return slots.push_back(*integer);
  if (const auto* number = get_if<double>(&cell)) {
    type = "float64";
    return slots.push_back(std::bit_cast<std::int64_t>(*number));
  }
  type = "large_string";
  const auto* plain = get_if<std::string>(&cell);
  const auto bytes = replace_invalid_utf8(plain != nullptr ? *plain : table::to_text(cell));
  text.insert(text.end(), bytes.begin(), bytes.end());
  slots.push_back(text.size());
}

void Export::set_columns(std::span<const std::string> columns) {
  for (const auto& name : columns) columns_.push_back({name});
}

void Export::add_row(std::vector<table::Cell> row) {
  for (std::size_t i = 0; i < row.size(); ++i) columns_.at(i).append_cell(row[i]);
}

void Export::set_matrix(const dataset::FeatureStore& features, const dataset::RowIndices& rows,
                        dataset::Representation representation) {
  constexpr std::size_t rows_per_chunk = 1'024;
  const auto columns = features.make_columns(rows, representation);
  matrix_.column_count = columns.size();
  matrix_columns_ = columns.get_names();
  const auto chunk_count = (rows.size() + rows_per_chunk - 1) / rows_per_chunk;
  run_in_parallel_ordered(chunk_count, [&](std::size_t index) -> std::function<void()> {
    const auto rest = std::span(rows).subspan(index * rows_per_chunk);
    auto chunk = features.make_dataset(rest.first(std::min(rows_per_chunk, rest.size())), columns);
    return [this, chunk = std::move(chunk)] { matrix_.add_rows(chunk.rows, 0, chunk.size()); };
  });
}

nb::list Export::take_columns() {
  nb::list columns;
  for (auto& [name, type, validity, slots, text] : std::exchange(columns_, {})) {
    columns.append(nb::make_tuple(name, type, make_memoryview(std::move(validity)),
                                  make_memoryview(std::move(slots)),
                                  make_memoryview(std::move(text))));
  }
  return columns;
}

nb::tuple Export::take_matrix() {
  return nb::make_tuple(std::exchange(matrix_, {}).release_to_python(), matrix_columns_);
}

}  // namespace vulnlore::python
