#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::testing {
namespace {

namespace fs = std::filesystem;

using Graph = std::map<std::string, std::set<std::string>>;

struct Include {
  /// Relative to src/.
  fs::path file;
  fs::path header;
  bool is_project_header;
};

std::vector<Include> list_includes() {
  std::vector<Include> includes;
  const auto root = get_source_path("src");
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    const auto extension = entry.path().extension();
    if (extension != ".cpp" && extension != ".hpp") continue;
    const auto text = read_file(entry.path(), SIZE_MAX);
    for (auto line : split_text(text, '\n')) {
      if (!line.starts_with("#include ")) continue;
      line.remove_prefix(line.find(' ') + 1);
      includes.push_back({entry.path().lexically_relative(root),
                          line.substr(1, line.find_first_of("\">", 1) - 1), line.starts_with('"')});
    }
  }
  return includes;
}

std::string get_group(const fs::path& file) { return *file.begin(); }

/// Returns "group/directory", or "group" for a file directly under the group.
std::string get_directory(const fs::path& file) {
  const auto parent = file.parent_path();
  if (std::ranges::distance(parent) < 2) return parent;
  return *parent.begin() / *std::next(parent.begin());
}

/// CMake writes one line for each group: its name, then the groups that its target links.
Graph read_group_links() {
  Graph links;
  const auto text = read_file(get_executable_directory() / "group_links.txt", SIZE_MAX);
  for (const auto line : split_text(trim_whitespace(text), '\n')) {
    const auto names = split_text(line, ' ');
    auto& linked = links[std::string(names.front())];
    for (const auto name : names) linked.emplace(name);
  }
  return links;
}

std::set<std::string> find_reachable(const Graph& graph, const std::string& start) {
  std::set<std::string> reachable;
  std::vector<std::string> pending = {start};
  while (!pending.empty()) {
    const auto node = graph.find(pending.back());
    pending.pop_back();
    if (node == graph.end()) continue;
    for (const auto& successor : node->second) {
      if (reachable.insert(successor).second) pending.push_back(successor);
    }
  }
  return reachable;
}

TEST(ArchitectureTest, GroupsIncludeOnlyLinkedGroups) {
  const auto links = read_group_links();
  for (const auto& include : list_includes()) {
    if (!include.is_project_header) continue;
    EXPECT_THAT(links.at(get_group(include.file)), ::testing::Contains(get_group(include.header)))
        << include.file << " includes " << include.header;
  }
}

TEST(ArchitectureTest, SourceAndAnalysisDoNotLinkMl) {
  const auto links = read_group_links();
  EXPECT_THAT(find_reachable(links, "analysis"),
              ::testing::ElementsAre("analysis", "base", "source"));
}

TEST(ArchitectureTest, DirectoryIncludesAreAcyclic) {
  Graph graph;
  for (const auto& include : list_includes()) {
    const auto from = get_directory(include.file);
    const auto to = get_directory(include.header);
    if (include.is_project_header && from != to) graph[from].insert(to);
  }
  ASSERT_FALSE(graph.empty());
  for (const auto& [directory, successors] : graph) {
    EXPECT_FALSE(find_reachable(graph, directory).contains(directory)) << directory;
  }
}

TEST(ArchitectureTest, InterfacesDoNotIncludeEachOther) {
  const std::set<std::string> interfaces = {"app/cli", "app/python"};
  for (const auto& include : list_includes()) {
    if (!interfaces.contains(get_directory(include.header))) continue;
    EXPECT_EQ(get_directory(include.file), get_directory(include.header)) << include.file;
  }
}

TEST(ArchitectureTest, OneDirectoryOwnsEachLargeLibrary) {
  const std::map<std::string, std::string> owners = {{"git2", "source/git"},
                                                     {"tree_sitter", "source/syntax"},
                                                     {"oneapi/dnnl", "ml/transformer"},
                                                     {"ATen", "ml/transformer"},
                                                     {"torch", "ml/transformer"},
                                                     {"arrow", "base/table"},
                                                     {"parquet", "base/table"}};
  for (const auto& include : list_includes()) {
    for (const auto& [header_prefix, owner] : owners) {
      if (!include.header.string().starts_with(header_prefix)) continue;
      EXPECT_EQ(get_directory(include.file), owner) << include.file;
    }
  }
}

TEST(LibrarySearchPathTest, IgnoresLibrariesInCurrentDirectory) {
  const ScratchDirectory scratch;
  for (const auto* name : {"libm.so.6", "libc.so.6", "libdl.so.2", "libpthread.so.0"}) {
    scratch.write_file(name, "not a library");
  }
  const auto result = scratch.run_vulnlore({"--version"});
  EXPECT_EQ(result.status, 0) << result.err;
}

TEST(LibrarySearchPathTest, ContainsOnlyAbsoluteAndOriginEntries) {
  const ScratchDirectory scratch;
  const auto build_directory = quote_for_shell(get_executable_directory().parent_path().string());
  const auto result = scratch.run_shell(
      "find " + build_directory + R"( -type f \( -name '*.so' -o -name vulnlore \) )" +
      R"(-exec x86_64-conda-linux-gnu-readelf -d {} + | sed -nE 's/.*R(UN)?PATH.*\[(.*)\]/\2/p')");
  ASSERT_FALSE(result.out.empty()) << result.err;
  const auto entries = replace_all(trim_whitespace(result.out), "\n", ":");
  for (const auto entry : split_text(entries, ':')) {
    EXPECT_TRUE(entry.starts_with('/') || entry.starts_with("$ORIGIN")) << entries;
  }
}

}  // namespace
}  // namespace vulnlore::testing
