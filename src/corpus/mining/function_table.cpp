#include "corpus/mining/function_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <list>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/formats/row_reader.hpp"
#include "base/formats/text_input.hpp"
#include "base/logging.hpp"
#include "corpus/mining/fix_list.hpp"
#include "corpus/store/label.hpp"
#include "corpus/store/schema.hpp"
#include "corpus/store/writer.hpp"
#include "source/syntax/fragment.hpp"
#include "source/syntax/limits.hpp"

namespace vulnlore::mining {
namespace {

namespace fs = std::filesystem;

enum Column {
  before,
  after,
  label,
  project,
  commit,
  path,
  language,
  advisory,
  cwe,
  date,
  split_column
};

struct TablePreset {
  std::string_view before;
  std::string_view after;
  std::string_view label;
  std::string_view language;
};

const std::map<std::string, TablePreset> presets = {
    {"plain", {"before", "after", "label", ""}},
    {"bigvul", {"func_before", "func_after", "vul", "c"}},
    {"primevul", {"func", "func_after", "target", "c"}},
};

std::vector<formats::Field> make_preset_fields(const TablePreset& preset) {
  return {{.names = {preset.before}, .required = true, .verbatim = true},
          {.names = {preset.after}, .verbatim = true},
          {.names = {preset.label, "target"}},
          {.names = {"project", "repository"}, .required = true},
          {.names = {"commit", "commit_id"}},
          {.names = {"path", "file_name"}},
          {.names = {"language", "lang"}},
          {.names = {"advisory", "cve", "cve_id"}},
          {.names = {"cwe", "cwe_id"}},
          {.names = {"date"}},
          {.names = {"split"}}};
}

/// Streams files larger than `max_table_bytes` as UTF-8 CSV; Big-Vul's table is 10 GB.
void read_function_table(const fs::path& file, std::span<const formats::Field> fields,
                         const formats::RowHandler& on_row,
                         const formats::ErrorHandler& on_bad_row) {
  constexpr std::size_t max_row_bytes = std::size_t{256} << 20;
  if (!fs::is_regular_file(file) || fs::file_size(file) <= formats::max_table_bytes) {
    return formats::read_rows(file, fields, on_row, on_bad_row);
  }
  std::ifstream stream(file, std::ios::binary);
  const auto read_chunk = decode_stream([&] {
    std::string chunk(std::size_t{1} << 20, '\0');
    chunk.resize(stream.read(chunk.data(), std::ssize(chunk)).gcount());
    if (stream.bad()) throw Error(file, "cannot read: " + get_errno_message());
    return chunk;
  });
  formats::stream_csv_rows(read_chunk(), read_chunk, file, fields, on_row, on_bad_row,
                           max_row_bytes);
}

Timestamp parse_date_cell(const std::string& cell) {
  if (cell.empty()) return 0;
  if (const auto time = parse_date(cell)) return *time;
  throw Error(fmt::format("invalid date '{}': expected YYYY-MM-DD", cell));
}

git::ObjectId parse_commit_cell(const std::string& cell) {
  static const WordSet placeholders("none null nan n/a na -");
  if (cell.empty() || placeholders.contains(to_lower(cell))) return {};
  const bool is_svn_revision = cell.starts_with('r') && parse_number(cell.substr(1));
  if (is_svn_revision) return {};
  // A hash copied from a URL may have a trailing query, fragment or path.
  const auto hash = cell.substr(0, cell.find_first_of("?#/"));
  if (forge::is_commit_hash(hash)) return git::ObjectId::from_hex(hash);
  if (const auto link = forge::parse_commit_link(cell))
    return git::ObjectId::from_hex(link->commit);
  throw make_invalid_commit_error(cell);
}

/// Code copied from web pages contains U+00A0, which the grammars do not accept as whitespace.
std::string replace_no_break_spaces(std::string_view text) {
  return replace_all(text, "\u00a0", " ");
}

class FunctionImporter {
 public:
  FunctionImporter(const ImportConfig& config, std::string source)
      : config_(config), preset_(presets.at(config.preset)), source_(std::move(source)) {}

  void add_row(const std::vector<std::string>& cells) {
    if (cells[project].empty()) throw Error("no project");
    const auto time = parse_date_cell(cells[date]);
    const auto& row_language = resolve_language(cells);
    const auto first = parse_sample(cells[before], cells[path], row_language);
    const auto second = trim_whitespace(cells[after]).empty()
                            ? diff::FunctionSample()
                            : parse_sample(cells[after], cells[path], row_language);
    const bool is_changed = !second.text.empty() && second.fingerprint != first.fingerprint;
    if (cells[label].empty() && second.text.empty()) {
      throw Error(fmt::format("neither '{}' nor '{}'", preset_.after, preset_.label));
    }
    const bool is_positive = cells[label].empty() ? is_changed : store::parse_label(cells[label]);

    const auto id = parse_commit_cell(cells[commit]);
    const auto& name =
        spellings_.try_emplace(to_lower(cells[project]), cells[project]).first->second;
    auto& fix = projects_[name][id];
    fix.commit = id;
    fix.time = std::max(fix.time, time);
    const store::FixMetadata metadata{
        normalize_list_literal(cells[advisory]), normalize_list_literal(cells[cwe]), source_,
        to_lower(cells[split_column].empty() ? config_.split : cells[split_column])};
    if (listed_.emplace(&fix, metadata).second) fix.metadata_entries.push_back(metadata);
    if (is_positive) {
      fix.pairs.push_back({first, is_changed ? second : diff::FunctionSample()});
    } else {
      fix.easy_negatives.push_back(first);
    }
  }

  void write_to_corpus(storage::Database& corpus) {
    for (auto& [name, by_commit] : projects_) {
      std::vector<store::ImportedFix> fixes;
      for (auto& [id, fix] : by_commit) {
        if (id) pair_fixed_versions(fix);
        fixes.push_back(std::move(fix));
      }
      store::RepositoryWriter(corpus, name, {}).add_imported_fixes(fixes);
    }
  }

 private:
  /// Moves each fixed version into its pair, since PrimeVul stores it as a separate label-0 row.
  static void pair_fixed_versions(store::ImportedFix& fix) {
    const auto get_function_key = [](const diff::FunctionSample& sample) {
      return std::tuple(sample.path, sample.scope, sample.name);
    };
    std::map<decltype(get_function_key({})), std::list<diff::FunctionSample*>> samples_by_key;
    for (auto& other : fix.easy_negatives)
      samples_by_key[get_function_key(other)].push_back(&other);
    for (auto& [earlier, later] : fix.pairs) {
      if (!later.text.empty()) continue;
      auto& candidates = samples_by_key[get_function_key(earlier)];
      const auto fixed_version =
          std::ranges::find_if(candidates, [&](const diff::FunctionSample* other) {
            return other->fingerprint != earlier.fingerprint;
          });
      if (fixed_version == candidates.end()) continue;
      later = std::exchange(**fixed_version, {});
      candidates.erase(fixed_version);
    }
    std::erase_if(fix.easy_negatives,
                  [](const diff::FunctionSample& other) { return other.text.empty(); });
  }

  [[nodiscard]] const syntax::Language& resolve_language(
      const std::vector<std::string>& cells) const {
    auto name = to_lower(cells[language]);
    if (name.empty()) {
      if (const auto* found = syntax::find_language_by_path(cells[path])) return *found;
      name = config_.language.empty() ? preset_.language : config_.language;
    }
    if (name.empty()) throw Error("no language; give a 'language' or 'path' column, or --language");
    const auto* found = syntax::find_language_by_id(name);
    if (found == nullptr) found = syntax::find_language_by_path('.' + name);
    if (found == nullptr) throw Error(fmt::format("the language '{}' is not supported", name));
    return *found;
  }

  static diff::FunctionSample parse_sample(const std::string& text, const std::string& file,
                                           const syntax::Language& row_language) {
    if (text.size() > syntax::max_source_bytes) throw syntax::FileSkipped::make_size_error();
    const auto source = syntax::parse_fragment(replace_no_break_spaces(text), row_language);
    if (!source) throw Error(fmt::format("no {} function in this text", row_language.display_name));
    auto sample = diff::make_function_sample(file, *source, source->functions.front());
    sample.end_line -= std::exchange(sample.start_line, 1) - 1;
    if (sample.scope.starts_with('_'))
      sample.scope.clear();  // Scope of the synthetic wrapper class.
    return sample;
  }

  const ImportConfig& config_;
  const TablePreset& preset_;
  std::string source_;
  std::map<std::string, std::map<git::ObjectId, store::ImportedFix>> projects_;
  std::map<std::string, std::string> spellings_;
  std::set<std::pair<const store::ImportedFix*, store::FixMetadata>> listed_;
};

}  // namespace

std::size_t import_functions(const fs::path& file, const ImportConfig& config,
                             const fs::path& corpus_file,
                             const std::function<void(const Error&)>& on_bad_row) {
  FunctionImporter importer(config, file.filename());
  Progress progress("Importing functions");
  std::size_t imported_count = 0;
  const auto import_row = [&](const formats::Row& row) {
    formats::with_line_context(file, row.line, [&] { importer.add_row(row.values); });
    ++imported_count;
    progress.advance();
  };
  read_function_table(file, make_preset_fields(presets.at(config.preset)), import_row, on_bad_row);
  if (imported_count == 0) return 0;
  auto corpus = store::open_corpus(corpus_file, storage::Database::Access::create);
  importer.write_to_corpus(corpus);
  return imported_count;
}

}  // namespace vulnlore::mining
