#include "analysis/rules/rule_set.hpp"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "analysis/rules/rule_parser.hpp"
#include "base/error.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::rules {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_rule_file_size = std::size_t{2} << 20;

struct BundledFile {
  /// The file's path relative to the rules/ directory.
  std::string_view path;
  std::string_view text;
};

/// The YAML files in rules/; cmake/embed_rules.cmake generates the initializers.
const std::initializer_list<BundledFile> bundled_files = {
#include <bundled_rules.inc>
};

/// Returns the paths in sorted order, so that precedence does not depend on the file system.
std::vector<fs::path> list_rule_files(const fs::path& directory) {
  if (fs::is_regular_file(directory)) return {directory};
  if (!fs::is_directory(directory)) throw Error(directory, "no such rule directory");
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(directory)) {
    const auto extension = to_lower(entry.path().extension().string());
    // Hidden files include editor lock files and the "._" metadata files of macOS.
    if (entry.path().filename().string().starts_with('.') || entry.is_directory()) continue;
    if (extension == ".yaml" || extension == ".yml") files.push_back(entry.path());
  }
  if (files.empty()) throw Error(directory, "contains no .yaml or .yml rule file");
  std::ranges::sort(files);
  return files;
}

}  // namespace

RuleSet::RuleSet(std::span<const fs::path> extra_directories) {
  for (const auto family : rule_families) families_.try_emplace(family);
  for (const auto& directory : extra_directories) {
    for (const auto& file : list_rule_files(directory)) {
      parse_rule_file(formats::read_unicode_text(file, max_rule_file_size), file,
                      [&](std::string_view family) { return &families_.at(family).rules; });
    }
  }
}

const FamilyRules& RuleSet::get_family_rules(std::string_view family) const {
  static const FamilyRules empty_rules;
  const auto found = families_.find(family);
  if (found == families_.end()) return empty_rules;
  auto& lazy = found->second;
  std::call_once(lazy.once, [&] {
    for (const auto& [path, text] : bundled_files) {
      const auto directory = path.substr(0, path.find('/'));
      if (directory != family && directory != "common") continue;
      parse_rule_file(text, path, [&](std::string_view name) {
        return name == family ? &lazy.rules : nullptr;
      });
    }
  });
  return lazy.rules;
}

const TaintRules& RuleSet::get_taint_rules(std::string_view family) const {
  return get_family_rules(family).taint;
}

const EntryPointRules& RuleSet::get_entry_point_rules(std::string_view family) const {
  return get_family_rules(family).entry_points;
}

RuleSet load_rules(std::span<const fs::path> extra_directories) {
  return RuleSet(extra_directories);
}

}  // namespace vulnlore::rules
