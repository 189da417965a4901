#pragma once

// Finds the file that an import or include names, from paths alone: no manifest is read.

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "analysis/resolution/hash_index.hpp"
#include "analysis/resolution/program.hpp"

namespace vulnlore::resolution {

/// Returns the directory of `path`, without a trailing slash.
std::string_view get_directory(std::string_view path);
/// Returns the number of trailing components that both paths have, ignoring letter case.
std::size_t count_common_suffix(std::string_view a, std::string_view b);
/// Returns the number of leading bytes that both paths have.
std::size_t count_common_prefix(std::string_view a, std::string_view b);

class ModuleIndex {
 public:
  explicit ModuleIndex(std::span<const ProgramFile> files);

  /// Returns the file of `module` as imported by `importer`; for Go, a file of the package.
  [[nodiscard]] std::optional<std::uint32_t> find_module(std::string_view module,
                                                         std::uint32_t importer) const;

 private:
  struct Module {
    std::uint32_t file;
    /// The file's path without its extension, or its directory for `index.js` and the like.
    std::string_view path;
  };

  void add_module(std::uint32_t file, std::string_view path);
  [[nodiscard]] std::optional<std::uint32_t> find_by_path(std::string_view path,
                                                          std::uint32_t importer) const;
  [[nodiscard]] std::optional<std::uint32_t> find_by_suffix(std::string_view suffix,
                                                            std::uint32_t importer) const;
  [[nodiscard]] std::optional<std::uint32_t> find_javascript_module(std::string_view module,
                                                                    std::uint32_t importer) const;
  [[nodiscard]] std::optional<std::uint32_t> find_go_package(std::string_view module,
                                                             std::uint32_t importer) const;
  [[nodiscard]] std::uint64_t make_key(std::string_view text, std::uint32_t file) const;

  std::span<const ProgramFile> files_;
  HashIndex<std::uint32_t> files_by_path_;
  HashIndex<Module> modules_by_name_;
};

}  // namespace vulnlore::resolution
