#include "scan/marks/mark_editor.hpp"

#include <algorithm>
#include <ctime>
#include <utility>

#include "base/encoding.hpp"
#include "base/formats/row_reader.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::marks {
namespace {

namespace fs = std::filesystem;
using State = MarkStatus::State;

/// Erases each `marks[i]` with `predicate(statuses[i])`, and returns the number of erased marks.
std::size_t erase_marks_if(std::vector<Mark>& marks, std::span<const MarkStatus> statuses,
                           auto predicate) {
  std::vector<Mark> kept;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (!predicate(statuses[i])) kept.push_back(std::move(marks[i]));
  }
  marks = std::move(kept);
  return statuses.size() - marks.size();
}

bool is_attached_to_any(const MarkStatus& status,
                        const std::set<index::FunctionRef>& function_refs) {
  return std::ranges::any_of(status.function_refs, [&](index::FunctionRef function_ref) {
    return function_refs.contains(function_ref);
  });
}

codebase::Codebase open_work_tree(const fs::path& root) {
  // Files that a scan excludes by default can still be marked.
  auto codebase = codebase::Codebase::open(
      root, "",
      {.use_default_excludes = false, .fills_sparse_checkout = true, .units = syntax::Units::all});
  if (codebase.get_root().empty()) {
    throw Error(root, "marks require a work tree, got a bare repository");
  }
  return codebase;
}

}  // namespace

MarkEditor::MarkEditor(const fs::path& root, bool use_cache)
    : codebase_(open_work_tree(root)), cache_(use_cache), identities_(codebase_, cache_) {}

fs::path MarkEditor::get_marks_path() const { return codebase_.get_root() / marks_file.name; }

std::vector<ListedMark> MarkEditor::list_marks() {
  const auto marks = parse_marks(read_project_file(marks_file, codebase_.get_root()));
  const auto statuses = resolve_marks(marks, identities_);
  std::vector<ListedMark> listed;
  listed.reserve(marks.size());
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const auto& [state, function_refs] = statuses[i];
    if (function_refs.empty()) {
      listed.push_back({marks[i], state, marks[i].path, marks[i].name});
      continue;
    }
    const auto current = attach_mark({}, function_refs.front());
    listed.push_back({marks[i], state, current.path, current.name,
                      identities_.get_identity(function_refs.front()).start_line});
  }
  return listed;
}

std::vector<Mark> MarkEditor::add_marks(std::span<const FileLine> file_lines,
                                        std::string_view verdict, const std::string& note) {
  const auto function_refs = find_functions_at(file_lines, identities_);
  std::vector<Mark> added;
  edit_marks(codebase_.get_root(), [&](std::vector<Mark>& marks) {
    // Reads the clock under the lock, so that timestamps follow the order of concurrent writes.
    const Mark mark_template{.time = format_timestamp(std::time(nullptr)),
                             .verdict = to_lower(trim_whitespace(verdict)),
                             .note = std::string(note)};
    validate_verdict_and_note(mark_template);
    for (const auto function_ref : function_refs) {
      added.push_back(attach_mark(mark_template, function_ref));
    }
    marks.insert(marks.end(), added.begin(), added.end());
    remove_superseded_marks(marks, added);
  });
  return added;
}

ImportResult MarkEditor::import_marks(const fs::path& file) {
  const auto text = formats::read_unicode_text(file, marks_file.max_bytes);
  formats::reject_json_array(text, file);
  const auto imported = parse_imported_marks({file, text});
  const std::size_t stale_count =
      std::ranges::count_if(resolve_marks(imported, identities_), [](const MarkStatus& status) {
        return status.state == State::lapsed || status.state == State::not_found;
      });
  edit_marks(codebase_.get_root(), [&](std::vector<Mark>& marks) {
    marks.insert(marks.end(), imported.begin(), imported.end());
    std::ranges::stable_sort(marks, {}, &Mark::time);
    remove_superseded_marks(marks, imported);
  });
  return {imported.size(), stale_count};
}

std::size_t MarkEditor::remove_marks(std::span<const FileLine> file_lines) {
  const auto function_refs = find_functions_at(file_lines, identities_);
  std::size_t removed_count = 0;
  edit_marks(codebase_.get_root(), [&](std::vector<Mark>& marks) {
    removed_count = erase_marks_if(
        marks, resolve_marks(marks, identities_),
        [&](const MarkStatus& status) { return is_attached_to_any(status, function_refs); });
  });
  return removed_count;
}

std::size_t MarkEditor::prune_marks() {
  std::size_t removed_count = 0;
  edit_marks(codebase_.get_root(), [&](std::vector<Mark>& marks) {
    const auto statuses = resolve_marks(marks, identities_);
    for (std::size_t i = 0; i < marks.size(); ++i) {
      if (statuses[i].state != State::valid) continue;
      auto current = attach_mark(marks[i], statuses[i].function_refs.front());
      if (current.path != marks[i].path || current.scope != marks[i].scope ||
          current.name != marks[i].name) {
        marks[i] = std::move(current);
      }
    }
    removed_count = erase_marks_if(marks, statuses, [](const MarkStatus& status) {
      return status.state == State::not_found || status.state == State::superseded;
    });
  });
  return removed_count;
}

Mark MarkEditor::attach_mark(Mark mark, index::FunctionRef function_ref) {
  const auto& function = identities_.get_identity(function_ref);
  mark.path = replace_invalid_utf8(codebase_.get_files()[function_ref.file_index].path);
  mark.scope = function.scope;
  mark.name = function.name;
  mark.signature = function.signature;
  mark.fingerprint = function.fingerprint;
  mark.commit = codebase_.get_commit().value_or(git::ObjectId{});
  return mark;
}

void MarkEditor::remove_superseded_marks(std::vector<Mark>& marks, std::span<const Mark> added) {
  const std::set<Mark> added_marks(added.begin(), added.end());
  const auto statuses = resolve_marks(marks, identities_);
  std::set<index::FunctionRef> marked_functions;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (!added_marks.contains(marks[i])) continue;
    marked_functions.insert(statuses[i].function_refs.begin(), statuses[i].function_refs.end());
  }
  erase_marks_if(marks, statuses, [&](const MarkStatus& status) {
    return status.state == State::superseded && is_attached_to_any(status, marked_functions);
  });
}

}  // namespace vulnlore::marks
