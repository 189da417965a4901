#include "app/report/mark_report.hpp"

#include <fmt/format.h>

#include <cstdint>
#include <utility>

#include "base/logging.hpp"
#include "base/text.hpp"

namespace vulnlore::report {
namespace {

std::string describe_edit(const commands::MarkEdit& edit) {
  using enum commands::MarkEdit::Kind;
  if (edit.kind != added)
    return (edit.kind == removed ? "Removed " : "Imported ") +
           format_count(edit.mark_count, "mark");
  const auto& first = edit.added.front();
  return fmt::format("Marked {} as {}",
                     edit.mark_count == 1 ? first.name : format_count(edit.mark_count, "function"),
                     first.verdict);
}

}  // namespace

void write_mark_list(Destination& destination, std::span<const marks::ListedMark> listed) {
  destination.set_columns({"state", "verdict", "name", "path", "line", "time", "note", "was"});
  for (const auto& [mark, state, path, name, line] : listed) {
    const bool has_moved = path != mark.path || name != mark.name;
    destination.write_row({std::string(marks::get_name(state)), mark.verdict, name, path,
                           line ? table::Cell(std::uint64_t{*line}) : table::Cell(), mark.time,
                           mark.note, has_moved ? mark.path + ':' + mark.name : ""});
  }
}

void log_mark_edit(const commands::MarkEdit& edit) {
  log_info(fmt::format("{} in {}", describe_edit(edit),
                       std::filesystem::proximate(edit.marks_file).string()));
}

}  // namespace vulnlore::report
