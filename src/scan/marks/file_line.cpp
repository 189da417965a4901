#include "scan/marks/file_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <vector>

namespace vulnlore::marks {
namespace {

namespace fs = std::filesystem;

std::size_t find_file_index(const fs::path& file, const codebase::Codebase& codebase) {
  const auto& files = codebase.get_files();
  const auto path = file.lexically_relative(codebase.get_root()).generic_string();
  const auto found = std::ranges::lower_bound(files, path, {}, &codebase::SourceFile::path);
  if (found != files.end() && found->path == path) return found - files.begin();
  if (path.starts_with("../"))
    throw Error(file, "the file is outside " + codebase.get_root().string());
  throw Error(file, "the file is ignored or is not source code in a supported language");
}

/// Maps each line number of a file to the units that `mark FILE:LINE` selects.
class LineSelector {
 public:
  explicit LineSelector(std::span<const FunctionIdentity> units) {
    for (std::uint32_t i = 0; i < units.size(); ++i) {
      const auto& unit = units[i];
      if (selected_.size() <= unit.end_line) selected_.resize(unit.end_line + 1);
      const bool is_piece = unit.kind != syntax::UnitKind::function;
      if (is_piece && unit.start_line == unit.end_line)
        single_line_pieces_.emplace(unit.start_line, i);
      for (auto line = unit.start_line; line <= unit.end_line; ++line) {
        // A nested unit overrides its parent, except on the parent's start line, because `scan`
        // prints that line as the parent's location.
        auto& current = selected_[line];
        const bool keeps_current = current && units[*current].start_line == line &&
                                   (is_piece || units[*current].kind == syntax::UnitKind::function);
        if (!keeps_current) current = i;
      }
    }
  }

  /// Returns the index of the innermost unit at `line`, and of each single-line top-level unit on
  /// `line`, such as the route and middleware before a handler.
  [[nodiscard]] std::vector<std::uint32_t> select_units(std::uint32_t line) const {
    if (line >= selected_.size() || !selected_[line]) return {};
    std::vector<std::uint32_t> indices = {*selected_[line]};
    for (auto [piece, end] = single_line_pieces_.equal_range(line); piece != end; ++piece) {
      indices.push_back(piece->second);
    }
    return indices;
  }

 private:
  /// The index of the selected unit, by line number.
  std::vector<std::optional<std::uint32_t>> selected_;
  std::multimap<std::uint32_t, std::uint32_t> single_line_pieces_;
};

}  // namespace

FileLine parse_file_line(const std::string& text, const fs::path& root) {
  const auto colon = text.rfind(':');
  FileLine file_line;
  const auto* last = text.data() + text.size();
  if (colon == std::string::npos ||
      std::from_chars(text.data() + colon + 1, last, file_line.line).ptr != last ||
      file_line.line == 0) {
    throw Error(fmt::format("'{}' is not FILE:LINE", text));
  }
  const auto name = text.substr(0, colon);
  std::error_code error_code;
  file_line.file = fs::canonical(root / name, error_code);
  if (error_code)
    file_line.file =
        fs::canonical(root.empty() ? find_marks_root(".") / name : fs::path(name), error_code);
  if (error_code) throw Error(name, error_code.message());
  return file_line;
}

fs::path find_marks_root(const fs::path& directory) {
  auto start = fs::canonical(directory);
  if (const auto repository = git::Repository::discover(start)) {
    return repository->get_work_tree().value_or(start);
  }
  for (auto ancestor = start; ancestor != ancestor.root_path(); ancestor = ancestor.parent_path()) {
    if (fs::exists(ancestor / marks_file.name) || ancestor == fs::current_path()) return ancestor;
  }
  return start;
}

std::set<index::FunctionRef> find_functions_at(std::span<const FileLine> file_lines,
                                               IdentityTable& identities) {
  std::vector<std::size_t> files;
  files.reserve(file_lines.size());
  for (const auto& file_line : file_lines) {
    files.push_back(find_file_index(file_line.file, identities.get_codebase()));
  }
  identities.load_files(files);

  std::map<std::size_t, LineSelector> selectors;
  std::set<index::FunctionRef> function_refs;
  for (std::size_t i = 0; i < file_lines.size(); ++i) {
    const auto& [file, line] = file_lines[i];
    const auto& file_identities = identities.get_file_identities(files[i]);
    if (!file_identities.is_parsed) {
      throw Error(file, "the file is unreadable, binary, minified or too large");
    }
    const auto indices =
        selectors.try_emplace(files[i], file_identities.functions).first->second.select_units(line);
    if (indices.empty()) throw Error(file, line, "there is no function or other unit at this line");
    for (const auto function_index : indices) {
      function_refs.insert({static_cast<std::uint32_t>(files[i]), function_index});
    }
  }
  return function_refs;
}

}  // namespace vulnlore::marks
