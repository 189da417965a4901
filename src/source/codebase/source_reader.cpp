#include "source/codebase/source_reader.hpp"

#include <algorithm>

#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "source/codebase/tree_reader.hpp"
#include "source/syntax/content_kind.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/parse.hpp"
#include "source/syntax/path_kind.hpp"

namespace vulnlore::codebase {
namespace {

std::optional<syntax::ParsedFile> read_and_parse(const Codebase& codebase, const SourceFile& file,
                                                 const std::function<std::string()>& load_bytes,
                                                 ReadResult& read_result,
                                                 syntax::SyntaxTree* tree) {
  try {
    auto text = syntax::decode_source(load_bytes(), *file.language);
    read_result.is_generated = codebase.uses_default_excludes() && syntax::is_generated(text) &&
                               codebase.may_be_generated(file, file.blob);
    if (read_result.is_generated) return std::nullopt;
    auto source = tree != nullptr
                      ? parse_source_with_tree(std::move(text), *file.language, *tree)
                      : syntax::parse_source(std::move(text), *file.language, codebase.get_units());
    if (const auto test_scope = source.language->test_scope;
        codebase.uses_default_excludes() && !test_scope.empty()) {
      std::erase_if(source.functions, [&](const auto& function) {
        return split_text(function.scope, '.')[0] == test_scope;
      });
    }
    read_result.language = source.language->id;
    read_result.line_count =
        source.text.empty() ? 0 : source.get_line_number(source.text.size() - 1);
    read_result.function_count = source.functions.size();
    read_result.top_level_count =
        std::ranges::count(source.functions, syntax::UnitKind::top_level, &syntax::Function::kind);
    read_result.template_count = std::ranges::count(
        source.functions, syntax::UnitKind::template_block, &syntax::Function::kind);
    read_result.status = source.status;
    return source;
  } catch (const syntax::FileSkipped& reason) {
    read_result.skip_reason = reason.what();
    return std::nullopt;
  }
}

}  // namespace

std::optional<syntax::ParsedFile> read_source(const Codebase& codebase, const SourceFile& file,
                                              const std::function<std::string()>& load_bytes,
                                              ReadResult& read_result) {
  return read_and_parse(codebase, file, load_bytes, read_result, nullptr);
}

std::optional<syntax::ParsedFile> read_source_with_tree(const Codebase& codebase,
                                                        const SourceFile& file, std::string bytes,
                                                        ReadResult& read_result,
                                                        syntax::SyntaxTree& tree) {
  return read_and_parse(codebase, file, [&] { return std::move(bytes); }, read_result, &tree);
}

Coverage compute_coverage(const Codebase& codebase, std::span<const ReadResult> read_results) {
  auto coverage = codebase.get_coverage();
  for (std::size_t i = 0; i < read_results.size(); ++i) {
    const auto& read_result = read_results[i];
    const auto& path = codebase.get_files()[i].path;
    if (!read_result.skip_reason.empty()) {
      coverage.skipped[read_result.skip_reason].push_back(path);
    } else if (read_result.is_generated) {
      coverage.excluded[std::string(syntax::describe_path_kind(syntax::PathKind::generated))]
          .push_back(path);
    } else {
      ++coverage.files_by_language[std::string(
          syntax::find_language_by_id(read_result.language)->display_name)];
      coverage.line_count += read_result.line_count;
      coverage.function_count += read_result.function_count;
      coverage.top_level_count += read_result.top_level_count;
      coverage.template_count += read_result.template_count;
      if (read_result.status != syntax::ParseStatus::ok) {
        coverage.partially_parsed[std::string(syntax::describe_parse_status(read_result.status))]
            .push_back(path);
      }
    }
  }
  for (auto* groups : {&coverage.excluded, &coverage.skipped}) {
    for (auto& [reason, paths] : *groups) std::ranges::sort(paths);
  }
  return coverage;
}

Coverage for_each_source(
    const Codebase& codebase,
    const std::function<void(const SourceFile&, const syntax::ParsedFile&)>& callback) {
  const auto& files = codebase.get_files();
  std::vector<ReadResult> read_results(files.size());
  Progress progress("Reading files", files.size());
  run_in_parallel_ordered(files.size(), [&](std::size_t i) -> std::function<void()> {
    auto source = read_source(
        codebase, files[i], [&] { return codebase.read_bytes(files[i]); }, read_results[i]);
    progress.advance();
    if (!source) return {};
    return [&, i, parsed = std::move(*source)] { callback(files[i], parsed); };
  });
  return compute_coverage(codebase, read_results);
}

}  // namespace vulnlore::codebase
