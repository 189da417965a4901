#include "corpus/mining/fix_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/formats/row_reader.hpp"
#include "base/formats/text_input.hpp"
#include "base/text.hpp"

namespace vulnlore::mining {
namespace {

namespace fs = std::filesystem;

struct FixColumn {
  enum Index { commit, link, repository, advisory, cwe, source, split_name, owner, count };
};

const std::vector<formats::Field>& get_fix_list_fields() {
  static const std::vector<formats::Field> fix_list_fields = {
      {.names = {"commit", "commit_id", "commit_hash", "commit_sha", "fix_commit", "sha", "hash",
                 "commit_url", "codeLink", "commits", "code_refs", "url", "link"},
       .required = true},
      {.names = {"commit_url", "codeLink", "ref_link", "commits", "code_refs", "url", "link"}},
      {.names = {"repository", "repo", "repository_url", "repo_url", "project_url", "project"}},
      {.names = {"advisory", "advisory_id", "vuln_id", "cve", "cve_id", "id"}},
      {.names = {"cwe", "cwe_id"}},
      {.names = {"source"}},
      {.names = {"split"}},
      {.names = {"owner"}},
  };
  return fix_list_fields;
}

/// `cell` may contain several URLs: a Python set in Reis and Abreu's lists, or a plain
/// concatenation in Big-Vul's.
std::vector<forge::CommitLink> parse_commit_links(std::string_view cell) {
  std::vector<forge::CommitLink> links;
  while (!cell.empty()) {
    auto end = std::min(cell.find("http", 1), cell.size());
    while (end < cell.size() && !cell.substr(end).starts_with("https://") &&
           !cell.substr(end).starts_with("http://")) {
      end = std::min(cell.find("http", end + 1), cell.size());
    }
    if (auto found = forge::parse_commit_link(cell.substr(0, end)))
      links.push_back(std::move(*found));
    cell.remove_prefix(end);
  }
  return links;
}

std::vector<ListedFix> parse_fix_row(const formats::Row& row, const fs::path& file) {
  const auto& cells = row.values;
  ListedFix fix{.commit = to_lower(cells[FixColumn::commit]),
                .metadata = {normalize_list_literal(cells[FixColumn::advisory]),
                             normalize_list_literal(cells[FixColumn::cwe]),
                             cells[FixColumn::source], to_lower(cells[FixColumn::split_name])},
                .location = fmt::format("{}:{}", file.string(), row.line)};
  const bool has_hash = forge::is_commit_hash(fix.commit);
  auto links = parse_commit_links(cells[FixColumn::commit]);
  if (links.empty()) links = parse_commit_links(cells[FixColumn::link]);
  if (!has_hash && links.empty()) throw make_invalid_commit_error(cells[FixColumn::commit]);
  if (!cells[FixColumn::repository].empty()) {
    const bool is_unqualified =
        !cells[FixColumn::owner].empty() && !cells[FixColumn::repository].contains('/');
    fix.origin = forge::parse_origin(
        (is_unqualified ? cells[FixColumn::owner] + '/' : "") + cells[FixColumn::repository],
        file.parent_path());
  }
  // A commit URL takes precedence over a project name without an owner.
  std::error_code error_code;
  const bool is_origin_ambiguous =
      !fix.origin || (fix.origin->host.empty() && !fs::exists(fix.origin->directory, error_code));
  if (has_hash) {
    const auto matching_link = std::ranges::find(links, fix.commit, &forge::CommitLink::commit);
    if (is_origin_ambiguous && !links.empty())
      fix.origin = (matching_link == links.end() ? links.front() : *matching_link).origin;
    return {fix};
  }
  constexpr std::size_t max_repeated_bytes = std::size_t{1} << 20;
  std::size_t repeated_bytes = 0;
  for (const auto column : {FixColumn::repository, FixColumn::owner, FixColumn::advisory,
                            FixColumn::cwe, FixColumn::source, FixColumn::split_name}) {
    repeated_bytes += cells[column].size() * links.size();
  }
  if (repeated_bytes > max_repeated_bytes) {
    throw Error("the row's metadata cells, repeated for each commit URL, total more than 1 MiB");
  }
  std::vector<ListedFix> fixes;
  fixes.reserve(links.size());
  for (const auto& [origin, hash] : links) {
    fixes.push_back({is_origin_ambiguous ? origin : fix.origin, hash, fix.metadata, fix.location});
  }
  return fixes;
}

/// Returns true if `text` has one URL or hash per line and no header.
bool is_headerless_list(std::string_view text) {
  const auto data = formats::skip_to_data(text);
  const auto line = formats::trim_cell(data.substr(0, data.find_first_of("\r\n")));
  // A gitweb URL separates its query parameters with semicolons.
  return line.find_first_of(line.contains('?') ? ",\t {" : ",;\t {") == std::string_view::npos &&
         (line.starts_with("http") || forge::is_commit_hash(line));
}

}  // namespace

std::string normalize_list_literal(std::string value) {
  if (!value.starts_with('[') && !value.starts_with('{')) return value;
  std::erase_if(value, [](char c) { return std::string_view("[]{}\"' ").contains(c); });
  std::ranges::replace(value, ',', ';');
  return value;
}

Error make_invalid_commit_error(const std::string& cell) {
  if (cell.empty()) return Error("no commit");
  return Error(fmt::format(
      "'{}' is neither a commit hash (7 to 40 hexadecimal digits) nor a commit's URL", cell));
}

std::vector<ListedFix> read_fix_list(const fs::path& file,
                                     const std::function<void(const Error&)>& on_bad_row) {
  const auto text = formats::read_text(file, formats::max_table_bytes);
  std::vector<ListedFix> fixes;
  const auto add_row = [&](const formats::Row& row) {
    std::ranges::move(
        formats::with_line_context(file, row.line, [&] { return parse_fix_row(row, file); }),
        std::back_inserter(fixes));
  };
  if (!is_headerless_list(text)) {
    formats::parse_rows(text, file, get_fix_list_fields(), add_row, on_bad_row);
    return fixes;
  }
  formats::for_each_line(text, [&](std::string_view line, std::size_t line_number) {
    if (!formats::is_data_line(line)) return;
    formats::Row row{line_number, std::vector<std::string>(FixColumn::count)};
    row.values[FixColumn::commit] = formats::trim_cell(line);
    try {
      add_row(row);
    } catch (const Error& error) {
      on_bad_row(error);
    }
  });
  return fixes;
}

}  // namespace vulnlore::mining
