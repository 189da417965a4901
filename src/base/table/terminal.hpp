#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/atomic_output.hpp"
#include "base/table/cell.hpp"

namespace vulnlore::table {

/// Writes `rows` in aligned columns. On a terminal, the widest columns shrink until the table fits.
/// `notes` is empty or has one entry per row, printed below the row from the second-last column.
void write_aligned_table(AtomicOutput& output, const std::vector<std::string>& columns,
                         const std::vector<std::vector<Cell>>& rows,
                         std::span<const std::string> notes = {});

/// Writes `text` in a dim style, word-wrapped to the terminal width.
void write_note(AtomicOutput& output, std::string_view text, std::size_t indent = 0);

}  // namespace vulnlore::table
