#include "advisory/record/detection.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <vector>

#include "advisory/record/rows.hpp"
#include "base/encoding.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::record {
namespace {

namespace fs = std::filesystem;

/// Whether `name` has a YAML or archive extension, which a fix list never has.
bool has_exclusive_extension(const fs::path& name) {
  static const WordSet extensions(".yaml .yml .zip .gz .tgz .tar .zst .xz .bz2");
  return extensions.contains(to_lower(name.extension().string()));
}

/// Plain text may also start with a bracket: "[CVE-2024-1234] ...".
bool starts_as_json(std::string_view text) {
  text = trim_whitespace(text);
  if (formats::is_code_fence(text.substr(0, text.find('\n')))) text = formats::skip_to_data(text);
  std::string start(text.substr(0, 256));
  std::erase_if(start, [](char c) { return trim_whitespace({&c, 1}).empty(); });
  return start.starts_with("{\"") || start.starts_with("[{") || start == "[]";
}

}  // namespace

Syntax detect_syntax(const fs::path& file, std::string_view first_chunk) {
  const auto name = to_lower(file.filename().string()) + ".";
  const auto has_extension = [&](const char* extension) { return name.contains(extension); };
  const auto text = "\n" + formats::normalize_line_endings(first_chunk);
  const auto has_key = [&](const char* key) { return text.contains(key); };
  if (starts_as_json(text) || has_extension(".json.") || has_extension(".jsonl."))
    return Syntax::json;
  if (has_extension(".csv.") || has_extension(".tsv.")) return Syntax::csv;
  if (has_extension(".yaml.") || has_extension(".yml.") ||
      (has_key("\nid:") && has_key("\nmodified:"))) {
    return Syntax::yaml;
  }
  std::vector<formats::Field> id_and_description(get_row_fields().begin(),
                                                 get_row_fields().begin() + 2);
  id_and_description.front().required = true;
  return formats::has_csv_header(first_chunk, id_and_description) ? Syntax::csv : Syntax::text;
}

bool has_advisory_extension(const fs::path& name) {
  static const WordSet extensions(".json .jsonl .ndjson .csv .tsv .txt");
  return has_exclusive_extension(name) || extensions.contains(to_lower(name.extension().string()));
}

bool is_advisory_input(const fs::path& input) {
  if (fs::is_directory(input) || has_exclusive_extension(input)) return true;
  if (!fs::is_regular_file(input)) return false;
  std::string header(4096, '\0');
  header.resize(
      std::ifstream(input, std::ios::binary).read(header.data(), std::ssize(header)).gcount());
  header = decode_unicode(header);
  constexpr std::array keys = {R"("cveMetadata")",     R"("containers")",  R"("affected")",
                               R"("schema_version")",  R"("modified")",    R"("references")",
                               R"("vulnerabilities")", R"("csaf_version")"};
  return formats::skip_to_data(header).find_first_of("{[") == 0 &&
         std::ranges::any_of(keys, [&](const char* key) { return header.contains(key); });
}

}  // namespace vulnlore::record
