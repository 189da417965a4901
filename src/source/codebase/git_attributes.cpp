#include "source/codebase/git_attributes.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "base/encoding.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::codebase {
namespace {

using syntax::PathKind;

constexpr std::size_t max_attributes_bytes = std::size_t{64} << 10;

/// Projects use `*.js` or `*` to adjust their language statistics, not to state an origin.
bool names_specific_files(std::string_view pattern) {
  const auto last_wildcard = pattern.rfind("*.");
  if (last_wildcard != std::string_view::npos && !pattern.substr(last_wildcard + 2).contains('.')) {
    pattern = pattern.substr(0, last_wildcard);
  }
  return pattern.find_first_not_of("*?/") != std::string_view::npos && !pattern.starts_with('[');
}

}  // namespace

LinguistAttributes::LinguistAttributes(const EvidenceSource& source,
                                       std::span<const std::string_view> paths) {
  std::unordered_set<std::string_view> directories;
  for (const auto path : paths) {
    auto directory = get_parent_directory(path);
    while (directories.insert(directory).second) directory = get_parent_directory(directory);
  }
  for (const auto directory : directories) {
    auto text = decode_unicode(
        source.read_prefix(std::string(directory) + ".gitattributes", max_attributes_bytes));
    std::ranges::replace(text, '\t', ' ');
    formats::for_each_line(text, [&](std::string_view line, std::size_t /*number*/) {
      add_line(trim_whitespace(line), directory);
    });
  }
}

void LinguistAttributes::add_line(std::string_view line, std::string_view directory) {
  const auto fields = split_text(line, ' ');
  const auto pattern = fields.front();
  if (line.starts_with('#') || line.starts_with('!') || !names_specific_files(pattern)) return;
  for (auto field : std::span(fields).subspan(1)) {
    const bool is_unset = field.starts_with('-') || field.starts_with('!');
    field.remove_prefix(is_unset ? 1 : 0);
    const auto name = field.substr(0, field.find('='));
    if (name != "linguist-vendored" && name != "linguist-generated") continue;
    const auto kind = name == "linguist-vendored" ? PathKind::vendored : PathKind::generated;
    auto& attribute = by_kind_and_directory_[kind][std::string(directory)];
    attribute.specified.add_patterns(pattern, directory);
    const std::string negation = is_unset || field.ends_with("=false") ? "!" : "";
    attribute.set.add_patterns(negation + std::string(pattern), directory);
  }
}

std::optional<bool> LinguistAttributes::find_value(std::string_view path, PathKind kind) const {
  const auto by_directory = by_kind_and_directory_.find(kind);
  if (by_directory == by_kind_and_directory_.end()) return std::nullopt;
  // The innermost file takes precedence.
  for (auto directory = path; !directory.empty();) {
    directory = get_parent_directory(directory);
    const auto entry = by_directory->second.find(directory);
    if (entry != by_directory->second.end() && entry->second.specified.matches_path(path, false)) {
      return entry->second.set.matches_path(path, false);
    }
  }
  return std::nullopt;
}

}  // namespace vulnlore::codebase
