#include "advisory/record/reader.hpp"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "advisory/record/detection.hpp"
#include "advisory/record/json_records.hpp"
#include "advisory/record/record.hpp"
#include "advisory/record/rows.hpp"
#include "advisory/record/streams.hpp"
#include "base/encoding.hpp"
#include "base/formats/json.hpp"
#include "base/formats/text_input.hpp"
#include "base/formats/yaml.hpp"
#include "base/text.hpp"

namespace vulnlore::record {
namespace {

namespace fs = std::filesystem;
using Results = std::vector<std::expected<Advisory, Error>>;

/// Returns nullopt if `record` is not CVE 5, CSAF, NVD or OSV.
std::optional<std::vector<Advisory>> parse_standard_record(const Json& record) {
  const auto make_single_result = [](Advisory advisory) {
    if (advisory.id.empty()) throw Error("this record has no id");
    return std::vector{std::move(advisory)};
  };
  if (record.contains("cveMetadata")) return make_single_result(parse_cve5(record));
  if (get_member(record, "document").is_object()) return parse_csaf(record);
  if (get_member(record, "cve").is_object()) return make_single_result(parse_nvd(record["cve"]));
  if (record.contains("descriptions")) return make_single_result(parse_nvd(record));
  if (record.contains("modified") && !record.contains("description"))
    return make_single_result(parse_osv(record));
  if (record.contains("CVE_Items") || record.contains("CVE_data_meta")) {
    throw Error("NVD 1.1 and CVE 4 are not supported; expected NVD 2.0 or CVE 5");
  }
  if (get_member(record, "vulnerabilities") == Json::array()) return std::vector<Advisory>();
  return std::nullopt;
}

/// Scalars stay strings, so that 1.10 is not parsed as 1.1.
Json convert_yaml_to_json(const YAML::Node& node) {
  if (node.IsScalar()) return node.Scalar();
  Json value;
  if (node.IsMap()) {
    formats::for_each_entry(
        node, [](std::string_view key) { return std::string(key); },
        [&](const std::string& key, const YAML::Node& item) {
          value[key] = convert_yaml_to_json(item);
        });
  } else {
    for (const auto& item : node) value.push_back(convert_yaml_to_json(item));
  }
  return value;
}

/// `read` writes one row per range, and merged spreadsheet cells are empty after their first row.
bool is_continuation_row(const Advisory& buffered, const Advisory& next) {
  if (next.affected.empty()) return false;
  return next.description.empty()
             ? next.id.empty() || next.id == buffered.id
             : next.id == buffered.id && next.description == buffered.description;
}

/// Validates `advisory` and sets its location.
std::expected<Advisory, Error> finish_advisory(Advisory advisory, const fs::path& file,
                                               std::size_t line) {
  if (advisory.description.size() > max_description_bytes) {
    return std::unexpected(Error(file, line, "the description is longer than the limit of 1 MiB"));
  }
  remove_duplicates(advisory);
  advisory.file = file.string();
  advisory.line = line;
  if (advisory.id.empty()) advisory.id = format_location(advisory);
  return advisory;
}

/// Returns the result of `parse`, or the Error that `parse` throws, with `file` and `line` added.
auto try_parse(const fs::path& file, std::size_t line, auto parse)
    -> std::expected<decltype(parse()), Error> {
  try {
    return parse();
  } catch (const Error& error) {
    return std::unexpected(formats::add_location(error, file, line));
  }
}

/// Appends the advisories or the Error from `parse`, for the record at `line`, to `results`.
void append_record(Results& results, const fs::path& file, std::size_t line, auto parse) {
  auto advisories = try_parse(file, line, parse);
  if (!advisories) return results.push_back(std::unexpected(advisories.error()));
  for (auto& advisory : *advisories) {
    results.push_back(finish_advisory(std::move(advisory), file, line));
  }
}

std::expected<Advisory, Error> read_plain_text(const TextStream& stream) {
  if (stream.first_chunk.contains('\0')) {
    throw Error(stream.name, "expected text, but the file contains a NUL byte");
  }
  const auto text = to_utf8(stream.read_all(), windows_1252);
  return finish_advisory(
      {.id = stream.name.stem().string(), .state = infer_state(text), .description = text},
      stream.name, 1);
}

Results read_yaml_records(const TextStream& stream) {
  Results results;
  const auto append_document = [&](const YAML::Node& document) {
    append_record(results, stream.name, formats::get_line_number(document), [&] {
      auto advisories = parse_standard_record(convert_yaml_to_json(document));
      if (!advisories) throw Error("expected an OSV record with 'id' and 'modified' members");
      return std::move(*advisories);
    });
  };
  try {
    formats::read_yaml_documents(stream.read_all(), stream.name, append_document);
  } catch (const Error& error) {
    results.emplace_back(std::unexpect, error);
  }
  return results;
}

Results parse_json_record(const JsonRecord& record, const fs::path& file) {
  Results results;
  append_record(results, file, record.line, [&] {
    const auto json = formats::parse_json(record.text);
    if (auto advisories = parse_standard_record(json)) return std::move(*advisories);
    return std::vector{parse_row(formats::make_row(json, get_row_fields()))};
  });
  return results;
}

ResultStream<Advisory> read_json_records(TextStream stream) {
  for (auto&& record : split_json_records(stream)) {
    if (!record) {
      co_yield std::unexpected(record.error());
      continue;
    }
    for (auto& result : parse_json_record(*record, stream.name)) co_yield std::move(result);
  }
}

/// Yields one partial advisory for each row.
ResultStream<Advisory> read_csv_rows(TextStream stream) {
  const auto read_text = decode_stream([&stream, is_first = true]() mutable {
    return std::exchange(is_first, false) ? stream.first_chunk : stream.read_chunk();
  });
  const auto first_chunk = read_text();
  for (auto&& row :
       formats::generate_csv_rows(first_chunk, read_text, stream.name, get_row_fields())) {
    co_yield row.and_then([&](const formats::Row& cells) {
      auto advisory = try_parse(stream.name, cells.line, [&] { return parse_row(cells); });
      if (advisory) advisory->line = cells.line;
      return advisory;
    });
  }
}

ResultStream<Advisory> read_csv_records(TextStream stream) {
  std::optional<Advisory> buffered;
  const auto finish_buffered = [&] {
    merge_products(buffered->affected);
    const auto line = buffered->line;
    return finish_advisory(std::move(*buffered), stream.name, line);
  };
  for (auto&& row : yield_thrown_error(read_csv_rows(stream))) {
    if (!row) {
      co_yield std::move(row);
    } else if (buffered && is_continuation_row(*buffered, *row)) {
      std::ranges::move(row->affected, std::back_inserter(buffered->affected));
    } else {
      if (buffered) co_yield finish_buffered();
      buffered = std::move(*row);
    }
  }
  if (buffered) co_yield finish_buffered();
}

ResultStream<Advisory> read_stream(TextStream stream) {
  formats::require_text(stream.first_chunk, stream.name);
  const auto syntax = detect_syntax(stream.name, stream.first_chunk);
  if (syntax == Syntax::text) {
    co_yield read_plain_text(stream);
  } else if (trim_whitespace(stream.first_chunk).empty()) {
    throw Error(stream.name, "the file is empty");
  } else if (syntax == Syntax::yaml) {
    for (auto& result : read_yaml_records(stream)) co_yield std::move(result);
  } else {
    const auto read_records = syntax == Syntax::csv ? read_csv_records : read_json_records;
    co_yield std::ranges::elements_of(read_records(std::move(stream)));
  }
}

ResultStream<Advisory> generate_advisories(fs::path input) {
  for (auto&& stream : open_streams(input)) {
    if (stream) {
      co_yield std::ranges::elements_of(yield_thrown_error(read_stream(std::move(*stream))));
    } else {
      co_yield std::unexpected(stream.error());
    }
  }
}

}  // namespace

void read_advisories(std::span<const fs::path> inputs, const AdvisoryHandler& on_advisory,
                     const formats::ErrorHandler& on_unreadable) {
  for (const auto& input : inputs) {
    for (auto&& result : generate_advisories(input)) {
      if (result) {
        on_advisory(std::move(*result));
      } else if (on_unreadable) {
        on_unreadable(result.error());
      } else {
        throw result.error();
      }
    }
  }
}

bool contains_structured_advisories(const fs::path& input) {
  // A pipe can be read only once.
  if (!is_regular_file(input)) return is_directory(input);
  return std::ranges::any_of(generate_advisories(input), [](const auto& result) {
    return result && !result->affected.empty();
  });
}

}  // namespace vulnlore::record
