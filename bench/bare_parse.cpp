// The lower bound on scan time: parses each source file in a directory with tree-sitter and does
// nothing else.

#include <tree_sitter/api.h>

#include <filesystem>

#include "base/files.hpp"
#include "base/handle.hpp"
#include "source/syntax/language.hpp"

int main(int argc, char** argv) try {
  using namespace vulnlore;
  if (argc != 2) return 2;
  const Handle<TSParser, ts_parser_delete> parser(ts_parser_new());
  for (const auto& entry : std::filesystem::recursive_directory_iterator(argv[1])) {
    const auto* language = syntax::find_language_by_path(entry.path().string());
    if (language == nullptr || !entry.is_regular_file()) continue;
    const auto text = read_file(entry.path(), SIZE_MAX);
    ts_parser_set_language(parser.get(), language->grammar());
    ts_tree_delete(ts_parser_parse_string(parser.get(), nullptr, text.data(), text.size()));
  }
} catch (const std::exception& failure) {
  std::fputs(failure.what(), stderr);
  return 2;
}
