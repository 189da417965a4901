#include "analysis/resolution/program_loader.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "analysis/index/code_index.hpp"
#include "analysis/ir/lowering.hpp"
#include "base/logging.hpp"
#include "base/parallel.hpp"
#include "base/storage/binary.hpp"
#include "source/codebase/tree_reader.hpp"
#include "source/syntax/limits.hpp"

namespace vulnlore::resolution {
namespace {

struct LoweredFile {
  codebase::ReadResult read_result;
  ir::FileIr ir;

  void fields(auto& io) { io(read_result, ir); }
};

LoweredFile load_file(const codebase::Codebase& codebase, const codebase::SourceFile& file,
                      storage::Cache& cache) try {
  const auto make_key = [&](const git::ObjectId& blob) {
    return index::make_file_cache_key(fmt::format("ir {}", ir::FileIr::format), codebase, file,
                                      blob);
  };
  auto bytes = file.blob ? std::string() : codebase.read_bytes(file);
  if (const auto cached =
          cache.find(make_key(file.blob ? file.blob : git::compute_blob_id(bytes)))) {
    return storage::from_bytes<LoweredFile>(*cached);
  }
  if (file.blob) bytes = codebase.read_bytes(file);
  // The key is that of the bytes that were read, so forged object ids cannot poison the cache.
  const auto key = make_key(git::compute_blob_id(bytes));
  LoweredFile lowered;
  syntax::SyntaxTree tree;
  const auto source =
      read_source_with_tree(codebase, file, std::move(bytes), lowered.read_result, tree);
  if (source) lowered.ir = ir::lower_file(*source, tree);
  cache.store(key, storage::to_bytes(lowered));
  return lowered;
} catch (const syntax::FileSkipped& reason) {
  return {.read_result = {.skip_reason = reason.what()}};
}

}  // namespace

LoadedProgram load_program(const codebase::Codebase& codebase, storage::Cache& cache) {
  const auto& sources = codebase.get_files();
  std::vector<ProgramFile> files(sources.size());
  std::vector<codebase::ReadResult> read_results(sources.size());
  {
    Progress progress("Reading files", sources.size());
    run_in_parallel(sources.size(), [&](std::size_t index) {
      const auto& source = sources[index];
      auto lowered = load_file(codebase, source, cache);
      files[index] = {source.path, source.language->family, std::move(lowered.ir),
                      source.language->grammar == nullptr};
      read_results[index] = std::move(lowered.read_result);
      progress.advance();
    });
  }
  cache.flush();
  std::erase_if(files, [](const ProgramFile& file) { return file.ir.values.empty(); });
  return {Program(std::move(files)), compute_coverage(codebase, read_results)};
}

}  // namespace vulnlore::resolution
