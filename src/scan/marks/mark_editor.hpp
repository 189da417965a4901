#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "scan/marks/file_line.hpp"
#include "scan/marks/mark_status.hpp"

namespace vulnlore::marks {

struct ListedMark {
  Mark mark;
  MarkStatus::State state = MarkStatus::State::not_found;
  /// The function's current location. If unresolved, `mark.path` and `mark.name` with no `line`.
  std::string path;
  std::string name;
  std::optional<std::uint32_t> line;
};

struct ImportResult {
  std::size_t mark_count = 0;
  /// Number of imported marks whose function has changed or was not found.
  std::size_t stale_count = 0;
};

/// Reads and changes the marks of a work tree or a plain directory. Each change is atomic.
class MarkEditor {
 public:
  MarkEditor(const std::filesystem::path& root, bool use_cache);
  MarkEditor(const MarkEditor&) = delete;
  MarkEditor& operator=(const MarkEditor&) = delete;

  [[nodiscard]] std::filesystem::path get_marks_path() const;

  /// Returns the marks by ascending time.
  std::vector<ListedMark> list_marks();

  /// Marks the innermost function at each of `file_lines`, replacing its earlier marks, and returns
  /// the new marks. Throws if a line is in no function.
  std::vector<Mark> add_marks(std::span<const FileLine> file_lines, std::string_view verdict,
                              const std::string& note);

  /// Merges the marks in `file`. The newest mark of a function takes precedence.
  ImportResult import_marks(const std::filesystem::path& file);

  /// Returns the number of removed marks.
  std::size_t remove_marks(std::span<const FileLine> file_lines);

  /// Removes marks in state `superseded` or `not_found`, and returns the number of removed marks.
  /// Updates the location of each valid mark whose function moved.
  std::size_t prune_marks();

 private:
  [[nodiscard]] Mark attach_mark(Mark mark, index::FunctionRef function_ref);
  void remove_superseded_marks(std::vector<Mark>& marks, std::span<const Mark> added);

  codebase::Codebase codebase_;
  storage::Cache cache_;
  IdentityTable identities_;
};

}  // namespace vulnlore::marks
