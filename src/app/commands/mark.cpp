#include "app/commands/mark.hpp"

#include <fmt/format.h>

#include <span>
#include <utility>

#include "app/commands/diagnostic_recorder.hpp"
#include "base/error.hpp"
#include "base/logging.hpp"
#include "base/text.hpp"

namespace vulnlore::commands {
namespace {

marks::MarkEditor open_editor(const MarkOptions& options, const std::filesystem::path& directory) {
  return {options.root.empty() ? marks::find_marks_root(directory) : options.root,
          !options.no_cache};
}

MarkEdit apply_edit(const MarkOptions& options, std::span<const marks::FileLine> locations,
                    marks::MarkEditor& editor) {
  if (options.prune) return {MarkEdit::Kind::removed, editor.prune_marks()};
  if (options.remove) return {MarkEdit::Kind::removed, editor.remove_marks(locations)};
  if (!options.import_file.empty()) {
    const auto [mark_count, stale_count] = editor.import_marks(options.import_file);
    if (stale_count > 0) {
      log_warning(fmt::format("{}: the code of {} has changed or is not here (see mark --list)",
                              options.import_file.string(), format_count(stale_count, "mark")));
    }
    return {MarkEdit::Kind::imported, mark_count};
  }
  if (locations.empty())
    throw Error("expected FILE:LINE, --import, --list or --prune (see --help)");
  const auto added = editor.add_marks(locations, options.verdict, options.note);
  return {MarkEdit::Kind::added, added.size(), added};
}

}  // namespace

Result<MarkEdit> edit_marks(const MarkOptions& options) {
  DiagnosticRecorder recorder;
  std::vector<marks::FileLine> locations;
  locations.reserve(options.locations.size());
  for (const auto& location : options.locations)
    locations.push_back(marks::parse_file_line(location, options.root));
  auto editor = open_editor(options, locations.empty() ? "." : locations[0].file.parent_path());
  auto edit = apply_edit(options, locations, editor);
  edit.marks_file = editor.get_marks_path();
  return recorder.make_result(std::move(edit));
}

Result<std::vector<marks::ListedMark>> list_marks(const MarkOptions& options) {
  DiagnosticRecorder recorder;
  return recorder.make_result(open_editor(options, ".").list_marks());
}

}  // namespace vulnlore::commands
