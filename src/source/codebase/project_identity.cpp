#include "source/codebase/project_identity.hpp"

#include <algorithm>

#include "base/encoding.hpp"
#include "base/error.hpp"
#include "base/formats/json.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::codebase {
namespace {

constexpr std::size_t max_manifest_bytes = std::size_t{256} << 10;
constexpr std::size_t header_bytes = 4'096;
constexpr std::size_t max_identity_sample_size = 48;

std::string get_string_member(const nlohmann::json& object, const char* key) {
  const auto member = object.find(key);
  return member != object.end() && member->is_string() ? member->get<std::string>() : "";
}

/// Returns the first word of the Markdown title that starts `readme`, or "".
std::string_view get_title_word(std::string_view readme) {
  if (!readme.starts_with("# ")) return {};
  const auto title = trim_whitespace(readme.substr(2, readme.find('\n') - 2));
  return title.substr(0, title.find(' '));
}

}  // namespace

std::string read_licenses(const EvidenceSource& source, std::string_view directory) {
  std::string licenses;
  for (const auto* stem : {"LICENSE", "LICENCE", "License", "license", "COPYING", "COPYRIGHT",
                           "LICENSE-MIT", "MIT-LICENSE", "NOTICE"}) {
    for (const auto* extension : {"", ".txt", ".md"}) {
      licenses += source.read_prefix(std::string(directory) + stem + extension, header_bytes);
    }
  }
  return licenses;
}

ProjectIdentity::ProjectIdentity(const EvidenceSource& source,
                                 std::span<const std::string_view> first_party_paths)
    : licenses_(read_licenses(source, "")) {
  holders_ = find_copyright_holders(licenses_);
  for (const auto* name : {"package.json", "bower.json", "composer.json"}) {
    add_manifest(source.read_prefix(name, max_manifest_bytes));
  }
  add_project_name(get_title_word(source.read_prefix("README.md", header_bytes)));
  const auto sample_size = std::min(max_identity_sample_size, first_party_paths.size());
  for (std::size_t i = 0; i < sample_size; ++i) {
    const std::string path(first_party_paths[i * first_party_paths.size() / sample_size]);
    holders_.merge(find_copyright_holders(get_banner(source.read_prefix(path, header_bytes))));
  }
}

void ProjectIdentity::add_manifest(const std::string& text) {
  nlohmann::json manifest;
  try {
    if (!text.empty()) manifest = formats::parse_json(decode_unicode(text));
  } catch (const Error&) {
    return;  // A malformed manifest provides no evidence.
  }
  const auto package_name = get_string_member(manifest, "name");
  for (const auto component : split_text(package_name, '/')) add_project_name(component);
  holders_.merge(get_name_words(get_string_member(manifest, "author")));
  for (const auto* section : {"dependencies", "devDependencies"}) {
    if (!manifest.contains(section) || !manifest[section].is_object()) continue;
    for (const auto& [name, range] : manifest[section].items()) {
      // "workspace:*", "file:..." and "*" refer to the repository's own packages.
      const auto version = range.is_string() ? range.get<std::string>() : "";
      if (!version.contains(':') && std::ranges::any_of(version, is_digit)) {
        dependencies_.insert(to_lower(name));
      }
    }
  }
}

void ProjectIdentity::add_project_name(std::string_view name) {
  static const WordSet generic_names("main root core project server client frontend library");
  auto lowercase = to_lower(name.substr(name.starts_with('@') ? 1 : 0));
  if (lowercase.size() > 3 && !generic_names.contains(lowercase)) {
    project_names_.insert(std::move(lowercase));
  }
}

bool ProjectIdentity::is_named_in(std::string_view text) const {
  const auto lowercase = to_lower(text);
  return std::ranges::any_of(project_names_,
                             [&](auto& name) { return lowercase.contains(name); }) ||
         std::ranges::any_of(find_copyright_holders(text),
                             [&](const auto& word) { return holders_.contains(word); });
}

bool ProjectIdentity::is_foreign_license(std::string_view license) const {
  return !license.empty() && !licenses_.contains(license) && !is_named_in(license);
}

bool ProjectIdentity::depends_on(std::string_view name) const {
  return dependencies_.contains(to_lower(name));
}

}  // namespace vulnlore::codebase
