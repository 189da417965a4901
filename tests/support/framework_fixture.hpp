#pragma once

// The applications in tests/fixtures/frameworks. Their comments state the expected results:
// "entry: ROUTE", "missing: GUARD" and "flow: CWE", separated by semicolons.

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {

struct Expectation {
  std::string path;
  std::uint32_t line = 0;
  std::string value;
};

inline std::set<std::string> list_frameworks() {
  std::set<std::string> names;
  for (const auto& entry :
       std::filesystem::directory_iterator(get_source_path("tests/fixtures/frameworks"))) {
    names.insert(entry.path().filename());
  }
  return names;
}

/// Maps relative paths to source text.
inline std::map<std::string, std::string> read_framework_files(const std::string& framework) {
  const auto root = get_source_path("tests/fixtures/frameworks") / framework;
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(root)] = read_file(entry, 1 << 20);
  }
  return files;
}

inline std::vector<Expectation> find_expectations(const std::map<std::string, std::string>& files,
                                                  std::string_view key) {
  const auto marker = fmt::format(" {}: ", key);
  std::vector<Expectation> expectations;
  for (const auto& [path, text] : files) {
    for (std::uint32_t number = 0; auto line : split_text(text, '\n')) {
      ++number;
      if (!line.contains(marker)) continue;
      line.remove_prefix(line.find(marker) + marker.size());
      expectations.push_back({path, number, std::string(line.substr(0, line.find(';')))});
    }
  }
  return expectations;
}

}  // namespace vulnlore::testing
