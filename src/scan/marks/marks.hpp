#pragma once

// The marks file has one JSON object per line, sorted by path and name. Lines are independent and
// contain no line numbers, so code edits do not change the file and git can merge it line by line.

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "scan/marks/project_files.hpp"

namespace vulnlore::marks {

constexpr int marks_format_version = 1;

/// Records the review of one version of one function.
struct Mark {
  std::string path;
  std::string scope;
  std::string name;
  std::uint32_t signature = 0;
  std::uint64_t fingerprint = 0;
  /// UTC timestamp, such as "2021-12-10T06:30:00Z".
  std::string time;
  std::string verdict;
  std::string note;
  /// HEAD of the work tree at marking time, or a null id.
  git::ObjectId commit;

  auto operator<=>(const Mark&) const = default;

  /// True for the verdict "needs-fix", also if spelled with a space or an underscore.
  [[nodiscard]] bool needs_fix() const {
    return verdict == "needs-fix" || verdict == "needs fix" || verdict == "needs_fix";
  }
};

/// Throws if `mark.verdict` is not a short plain phrase or `mark.note` exceeds 20,000 bytes.
void validate_verdict_and_note(const Mark& mark);

/// Returns the marks by ascending time. Passes each invalid line to `on_bad_line`, or throws if
/// `on_bad_line` is null.
std::vector<Mark> parse_marks(const ProjectFileText& file,
                              const std::function<void(const Error&)>& on_bad_line = {});

/// Throws at the first invalid line or timestamp without a time zone.
std::vector<Mark> parse_imported_marks(const ProjectFileText& file);

/// Applies `edit_callback` to the marks in `root` under an exclusive lock. Throws without writing
/// if the file has an invalid line.
void edit_marks(const std::filesystem::path& root,
                const std::function<void(std::vector<Mark>&)>& edit_callback);

}  // namespace vulnlore::marks
