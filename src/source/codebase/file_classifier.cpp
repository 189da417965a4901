#include "source/codebase/file_classifier.hpp"

#include <algorithm>
#include <compare>
#include <map>
#include <optional>
#include <string>

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "source/codebase/git_attributes.hpp"
#include "source/codebase/project_identity.hpp"
#include "source/syntax/content_kind.hpp"

namespace vulnlore::codebase {
namespace {

using syntax::NameMatch;
using syntax::PathKind;
using Confidence = NameMatch::Confidence;

constexpr std::size_t banner_bytes = 4'096;
constexpr std::size_t test_code_bytes = std::size_t{64} << 10;
constexpr std::size_t max_sample_size = 16;

/// Files with the same ambiguous name match, which share directory-level evidence.
struct Group {
  /// A file, a directory with a trailing slash, or for vendored code one package in the directory.
  std::string_view prefix;
  /// The part of `prefix` that ends with the matched name.
  std::string_view matched_prefix;
  PathKind kind;
  Confidence confidence;

  auto operator<=>(const Group&) const = default;
  [[nodiscard]] bool is_directory() const { return prefix.ends_with('/'); }
};

Group make_group(std::string_view path, const NameMatch& match) {
  const auto matched_prefix = path.substr(0, match.prefix_size);
  auto prefix = matched_prefix;
  if (match.kind == PathKind::vendored) {
    const auto slash = path.find('/', match.prefix_size);
    prefix = slash == std::string_view::npos ? path : path.substr(0, slash + 1);
  }
  return {prefix, matched_prefix, match.kind, match.confidence};
}

/// Returns the last component of `path` without a trailing slash or an extension.
std::string_view get_stem(std::string_view path) {
  const auto name = path.substr(get_parent_directory(path).size());
  return name.substr(0, name.find_last_of("./"));
}

/// A copied library cannot depend on the project that contains it.
bool imports_outside(std::string_view text, std::string_view path, std::string_view directory) {
  std::string parent_path = "../";
  for (const char c : path.substr(directory.size())) parent_path += c == '/' ? "../" : "";
  return std::ranges::any_of(
      std::array{"require('", "require(\"", "from '", "from \"", "#include \""},
      [&](const char* statement) { return text.contains(statement + parent_path); });
}

/// Recognizes subjects such as "Vendor zlib" and "Update zlib to 1.3.1".
bool is_import_commit(std::string_view subject, std::string_view package) {
  const auto text = to_lower(subject);
  const auto name = to_lower(package);
  const auto offset = text.find(name);
  if (name.size() < 3 || offset == std::string::npos) return false;
  auto remainder = std::string_view(text).substr(offset + name.size());
  for (const std::string_view filler : {" to", " ", "-", "version ", "v"}) {
    if (remainder.starts_with(filler)) remainder.remove_prefix(filler.size());
  }
  const bool has_version = remainder.size() > 2 && is_digit(remainder[0]) &&
                           remainder.substr(0, 4).contains('.') && is_digit(remainder[2]);
  return has_version || text.starts_with("vendor " + name) || text.contains("from upstream");
}

class EvidenceChecker {
 public:
  EvidenceChecker(const EvidenceSource& source, std::span<const std::string_view> first_party_paths)
      : source_(source), identity_(source, first_party_paths) {}

  /// Returns the members of `group` that have evidence for its kind, as indices into `paths`.
  [[nodiscard]] std::vector<std::size_t> confirm_members(
      const Group& group, std::span<const std::size_t> members,
      std::span<const std::string_view> paths) const {
    const auto is_confirmed = [&](std::size_t member) {
      return has_file_evidence(group, paths[member]);
    };
    if (has_group_evidence(group) || has_sample_majority(group, members, is_confirmed)) {
      return {members.begin(), members.end()};
    }
    std::vector<std::size_t> confirmed;
    std::ranges::copy_if(members, std::back_inserter(confirmed), is_confirmed);
    if (confirmed.size() < members.size() && has_import_commit(group, paths[members.front()])) {
      return {members.begin(), members.end()};
    }
    return confirmed;
  }

 private:
  /// Helpers in a directory of tests, and the other files of a copied package, have no evidence of
  /// their own. Asset directories mix origins, so each of their files needs its own.
  static bool has_sample_majority(const Group& group, std::span<const std::size_t> members,
                                  const auto& is_confirmed) {
    if (!group.is_directory() || group.confidence == Confidence::possible) return false;
    const auto sample_size = std::min(max_sample_size, members.size());
    std::size_t confirmed_count = 0;
    for (std::size_t i = 0; i < sample_size; ++i) {
      confirmed_count += is_confirmed(members[i * members.size() / sample_size]) ? 1 : 0;
    }
    return 2 * confirmed_count > sample_size;
  }

  [[nodiscard]] bool contains_any(std::string_view directory,
                                  std::initializer_list<const char*> names) const {
    return std::ranges::any_of(
        names, [&](const char* name) { return source_.contains(std::string(directory) + name); });
  }

  [[nodiscard]] bool has_group_evidence(const Group& group) const {
    if (group.kind == PathKind::vendored) return is_foreign_package(group);
    // `dist/` is build output if the package next to it has sources.
    const auto parent = get_parent_directory(group.prefix);
    return group.kind == PathKind::generated && group.is_directory() &&
           contains_any(parent, {"package.json"}) && contains_any(parent, {"src/", "lib/"});
  }

  [[nodiscard]] bool is_foreign_package(const Group& group) const {
    if (!group.matched_prefix.ends_with('/')) return false;
    const auto directory_name = to_lower(get_stem(group.matched_prefix));
    const bool is_likely = group.confidence == Confidence::likely;
    // The files that package managers and vendoring tools write.
    if (is_likely && contains_any(group.matched_prefix,
                                  {"composer/installed.json", "composer/autoload_real.php",
                                   "modules.txt", "Manifest.lock", "pyvenv.cfg", "vendor.txt"})) {
      return true;
    }
    const bool is_library_directory = is_likely || directory_name == "libs";
    if (is_library_directory && identity_.depends_on(get_stem(group.prefix))) return true;
    if (!group.is_directory()) return false;
    if (contains_any(group.prefix, {"README.chromium", "moz.yaml", ".bower.json", ".gitrepo",
                                    ".cargo-checksum.json"}))
      return true;
    // A project's own theme or plugin may have another license, but not another copyright holder.
    const auto licenses = read_licenses(source_, group.prefix);
    return identity_.is_foreign_license(licenses) &&
           (is_likely || !find_copyright_holders(licenses).empty());
  }

  [[nodiscard]] bool has_import_commit(const Group& group, std::string_view path) const {
    return group.kind == PathKind::vendored && group.confidence == Confidence::likely &&
           group.matched_prefix.ends_with('/') &&
           is_import_commit(source_.find_last_change(std::string(path)), get_stem(group.prefix));
  }

  [[nodiscard]] bool has_file_evidence(const Group& group, std::string_view path) const {
    if (group.kind == PathKind::test) {
      return syntax::has_test_code(source_.read_prefix(std::string(path), test_code_bytes));
    }
    const auto text = source_.read_prefix(std::string(path), banner_bytes);
    const auto banner = get_banner(text);
    const bool is_release = mentions_license(banner) && has_release_version(banner);
    if (group.kind == PathKind::generated)
      return is_release || text.contains("__webpack_require__");

    const bool is_in_directory = group.matched_prefix.ends_with('/');
    if (identity_.is_named_in(banner) ||
        (is_in_directory && imports_outside(text, path, group.matched_prefix))) {
      return false;
    }
    if (is_release) return true;
    if (find_copyright_holders(banner).empty()) return false;
    // Minifiers preserve these comments, so they mark a library that is made for distribution.
    const bool is_preserved = banner.contains("/*!") || banner.contains("@preserve");
    return group.confidence == Confidence::likely || is_preserved || has_release_version(banner) ||
           (mentions_license(banner) && group.matched_prefix.ends_with("libs/"));
  }

  const EvidenceSource& source_;
  ProjectIdentity identity_;
};

std::optional<PathKind> find_declared_kind(const LinguistAttributes& attributes,
                                           std::string_view path) {
  for (const auto kind : {PathKind::vendored, PathKind::generated}) {
    if (attributes.find_value(path, kind) == true) return kind;
  }
  return std::nullopt;
}

}  // namespace

std::vector<PathKind> classify_files(const EvidenceSource& source,
                                     std::span<const std::string_view> paths,
                                     std::size_t subpath_size) {
  const LinguistAttributes attributes(source, paths);
  std::vector kinds_by_name(paths.size(), PathKind::product);
  auto kinds = kinds_by_name;
  std::map<Group, std::vector<std::size_t>> groups;
  std::vector<std::string_view> first_party_paths;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    auto matches = syntax::match_path_names(paths[i].substr(subpath_size));
    std::erase_if(matches, [&](const NameMatch& match) {
      return attributes.find_value(paths[i], match.kind) == false;
    });
    const auto certain = std::ranges::find(matches, Confidence::certain, &NameMatch::confidence);
    if (certain != matches.end()) {
      kinds[i] = kinds_by_name[i] = certain->kind;
    } else if (const auto declared_kind = find_declared_kind(attributes, paths[i])) {
      kinds[i] = *declared_kind;
    } else if (matches.empty()) {
      first_party_paths.push_back(paths[i]);
    } else {
      for (auto& match : matches) {
        match.prefix_size += subpath_size;
        groups[make_group(paths[i], match)].push_back(i);
      }
    }
  }

  if (!groups.empty()) {
    const EvidenceChecker checker(source, first_party_paths);
    const std::vector ordered_groups(groups.begin(), groups.end());
    run_in_parallel_ordered(ordered_groups.size(), [&](std::size_t i) -> std::function<void()> {
      const auto& [group, members] = ordered_groups[i];
      return
          [&kinds, kind = group.kind, confirmed = checker.confirm_members(group, members, paths)] {
            for (const auto member : confirmed) {
              if (kinds[member] == PathKind::product) kinds[member] = kind;
            }
          };
    });
  }
  // Evidence comes from the scanned code, which must not be able to exclude all of itself.
  return std::ranges::contains(kinds, PathKind::product) ? kinds : kinds_by_name;
}

}  // namespace vulnlore::codebase
