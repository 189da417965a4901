#include "scan/marks/project_files.hpp"

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"
#include "source/git/lookup.hpp"

namespace vulnlore::marks {
namespace {

namespace fs = std::filesystem;

constexpr auto not_regular_file_message = "expected a regular file, not a link";

ProjectFileText decode_project_file(const fs::path& origin, std::string bytes) {
  return {origin, formats::normalize_line_endings(decode_unicode(std::move(bytes)))};
}

}  // namespace

ProjectFileText read_project_file(const ProjectFile& file, const fs::path& root) {
  const auto path = root / file.name;
  std::error_code error_code;
  const auto status = fs::symlink_status(path, error_code);
  if (!fs::exists(status)) return {.origin = path};
  if (!fs::is_regular_file(status)) throw Error(path, not_regular_file_message);
  return decode_project_file(path, read_file(path, file.max_bytes));
}

ProjectFileText read_project_file(const ProjectFile& file, const codebase::Codebase& codebase,
                                  const std::optional<git::ObjectId>& commit) {
  if (!commit && !codebase.get_root().empty()) return read_project_file(file, codebase.get_root());
  const auto& repository = *codebase.get_repository();
  const auto id = commit ? *commit : *codebase.get_commit();
  const fs::path origin = id.to_short_hex() + ':' + file.name;
  const auto found = git::find_file(repository, id, file.name);
  if (!found) return {.origin = origin};
  if (found->kind != git::TreeFile::Kind::regular) throw Error(origin, not_regular_file_message);
  auto bytes =
      with_file_context(origin, [&] { return repository.read_blob(found->blob, file.max_bytes); });
  if (!bytes)
    throw Error(origin, "larger than the limit of " + format_count(file.max_bytes, "byte"));
  return decode_project_file(origin, std::move(*bytes));
}

bool has_changed_since(const ProjectFile& file, const codebase::Codebase& codebase,
                       const git::ObjectId& commit) {
  const auto read_text_at =
      [&](std::optional<git::ObjectId> version) -> std::optional<std::string> {
    try {
      return read_project_file(file, codebase, version).text;
    } catch (const Error&) {
      return std::nullopt;
    }
  };
  return read_text_at(commit) != read_text_at(std::nullopt);
}

}  // namespace vulnlore::marks
