#include "analysis/resolution/module_index.hpp"

#include <filesystem>
#include <string>
#include <unordered_set>

#include "base/file_name.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::resolution {
namespace {

constexpr std::size_t max_candidate_count = 512;

std::string_view remove_extension(std::string_view path) {
  const auto dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] == '/' ? path : path.substr(0, dot);
}

std::string join_paths(std::string_view directory, std::string_view relative) {
  // Most imports name a sibling, and `std::filesystem` allocates for each component.
  if (!directory.empty() && relative.starts_with("./") && relative.size() > 2 &&
      !relative.substr(2).contains('/') && relative[2] != '.') {
    return std::string(directory).append(relative.substr(1));
  }
  auto path = (std::filesystem::path(directory) / relative).lexically_normal().string();
  if (path.ends_with('/')) path.pop_back();
  return path == "." ? "" : path;
}

}  // namespace

std::string_view get_directory(std::string_view path) {
  const auto slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::size_t count_common_suffix(std::string_view a, std::string_view b) {
  const auto fold_case = [](char character) { return to_lower(character); };
  std::size_t count = 0;
  for (; !a.empty() &&
         std::ranges::equal(get_file_name(a), get_file_name(b), {}, fold_case, fold_case);
       a = get_directory(a), b = get_directory(b)) {
    ++count;
  }
  return count;
}

std::size_t count_common_prefix(std::string_view a, std::string_view b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

ModuleIndex::ModuleIndex(std::span<const ProgramFile> files) : files_(files) {
  static const WordSet directory_modules("index __init__ mod");
  std::unordered_set<std::string_view> go_packages;
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    const std::string_view path = files[file].path;
    if (files[file].family == "go") {
      if (go_packages.insert(get_directory(path)).second) add_module(file, get_directory(path));
      continue;
    }
    const auto stem = remove_extension(path);
    add_module(file, stem);
    if (files[file].family != "php" && directory_modules.contains(get_file_name(stem))) {
      add_module(file, get_directory(path));
    }
  }
  files_by_path_.build_buckets();
  modules_by_name_.build_buckets();
}

std::uint64_t ModuleIndex::make_key(std::string_view text, std::uint32_t file) const {
  return combine_keys(ir::hash_name(text), ir::hash_name(files_[file].family));
}

void ModuleIndex::add_module(std::uint32_t file, std::string_view path) {
  files_by_path_.add_item(make_key(path, file), file);
  modules_by_name_.add_item(make_key(get_file_name(path), file), {file, path});
}

std::optional<std::uint32_t> ModuleIndex::find_by_path(std::string_view path,
                                                       std::uint32_t importer) const {
  const auto matches = files_by_path_.find_items(make_key(path, importer));
  return matches.empty() ? std::nullopt : std::optional(matches.front());
}

std::optional<std::uint32_t> ModuleIndex::find_by_suffix(std::string_view suffix,
                                                         std::uint32_t importer) const {
  const auto candidates = modules_by_name_.find_items(make_key(get_file_name(suffix), importer));
  std::optional<std::uint32_t> best;
  std::size_t best_prefix_size = 0;
  for (const auto& [file, path] :
       candidates.first(std::min(candidates.size(), max_candidate_count))) {
    if (!path.ends_with(suffix)) continue;
    const auto root = path.substr(0, path.size() - suffix.size());
    if (!root.empty() && !root.ends_with('/')) continue;
    // `import json` does not name the json.py inside a package.
    if (files_[importer].family == "python" && !root.empty() && !suffix.contains('/') &&
        find_by_path(std::string(root) + "__init__", importer)) {
      continue;
    }
    const auto prefix_size = count_common_prefix(path, files_[importer].path);
    if (!best || prefix_size > best_prefix_size) {
      best = file;
      best_prefix_size = prefix_size;
    }
  }
  return best;
}

std::optional<std::uint32_t> ModuleIndex::find_javascript_module(std::string_view module,
                                                                 std::uint32_t importer) const {
  static const WordSet runtime_packages("fs node:fs stream next lodash rxjs @nestjs @angular");
  const auto slash = module.find('/');
  if (slash == std::string_view::npos || runtime_packages.contains(module.substr(0, slash))) {
    return std::nullopt;
  }
  if (const auto file = find_by_suffix(module, importer)) return file;
  if (!std::string_view("@~$#").contains(module.front())) return std::nullopt;
  // A path alias such as "@/lib/db", or a workspace package such as "@scope/db".
  const auto remainder = module.substr(slash + 1);
  if (const auto file = find_by_suffix(std::string(remainder) + "/src", importer)) return file;
  return find_by_suffix(remainder, importer);
}

std::optional<std::uint32_t> ModuleIndex::find_go_package(std::string_view module,
                                                          std::uint32_t importer) const {
  static const WordSet standard_roots(
      "archive compress container crypto database encoding go hash html image io log math mime net "
      "os path regexp runtime sync text unicode");
  if (!module.contains('/') || standard_roots.contains(module.substr(0, module.find('/')))) {
    return std::nullopt;
  }
  std::optional<std::uint32_t> best;
  std::size_t best_count = 0;
  for (const auto& [file, path] :
       modules_by_name_.find_items(make_key(get_file_name(module), importer))) {
    const auto count = count_common_suffix(path, module);
    const bool is_plausible = count > 1 || !path.contains('/') || !module.contains('.');
    if (is_plausible && count > best_count) {
      best = file;
      best_count = count;
    }
  }
  return best;
}

std::optional<std::uint32_t> ModuleIndex::find_module(std::string_view module,
                                                      std::uint32_t importer) const {
  const auto family = files_[importer].family;
  if (module.empty()) return std::nullopt;
  if (family == "go") return find_go_package(module, importer);
  if (family == "php" || module.ends_with(".js") || module.ends_with(".ts") ||
      module.ends_with(".mjs") || module.ends_with(".cjs") || module.ends_with(".vue")) {
    module = remove_extension(module);
  }
  if (family == "php" && module.starts_with('/')) module.remove_prefix(1);
  if (module.starts_with('.') || family == "php") {
    const auto path = join_paths(get_directory(files_[importer].path), module);
    const auto file = find_by_path(path, importer);
    if (file || family != "php") return file;
    // The include path, or a constant, supplies the directory.
    return find_by_suffix(module.substr(std::min(module.find_first_not_of("./"), module.size())),
                          importer);
  }
  if (family == "javascript") {
    return module.empty() ? std::nullopt : find_javascript_module(module, importer);
  }
  if (const auto file = find_by_suffix(module, importer)) return file;
  // The scanned directory may be the package itself.
  const auto slash = module.find('/');
  return family == "python" && slash != std::string_view::npos && find_by_path("", importer)
             ? find_by_path(module.substr(slash + 1), importer)
             : std::nullopt;
}

}  // namespace vulnlore::resolution
