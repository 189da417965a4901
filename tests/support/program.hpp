#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/ir/lowering.hpp"
#include "analysis/resolution/program.hpp"
#include "source/syntax/language_detection.hpp"

namespace vulnlore::testing {

/// Parses, lowers and resolves `files`, which maps paths to source text.
inline resolution::Program make_program(const std::map<std::string, std::string>& files) {
  std::vector<resolution::ProgramFile> program_files;
  for (const auto& [path, text] : files) {
    const auto& language = *syntax::detect_language(path, [&] { return text; }, syntax::Units::all);
    syntax::SyntaxTree tree;
    const auto source = parse_source_with_tree(text, language, tree);
    program_files.push_back(
        {path, language.family, ir::lower_file(source, tree), language.grammar == nullptr});
  }
  return resolution::Program(std::move(program_files));
}

}  // namespace vulnlore::testing
