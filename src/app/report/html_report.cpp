// Serializes the data of the HTML report. assets/model.js parses it, and the other scripts in
// assets/ render it.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "app/html/html.hpp"
#include "app/report/assets/assets.hpp"
#include "app/report/review_formats.hpp"
#include "app/report/review_summary.hpp"
#include "app/report/source_listing.hpp"
#include "base/encoding.hpp"
#include "base/parallel.hpp"
#include "base/table/cell.hpp"
#include "base/text.hpp"
#include "source/forge/forge.hpp"

namespace vulnlore::report {
namespace {

using html::Html;
using html::make_element;
using State = marks::MarkStatus::State;

/// Stores each value shared by several functions once; rows refer to it by index.
class InternTable {
 public:
  table::Cell intern_value(const std::string& key, auto make_value) {
    const auto [entry, is_new] = indices_.try_emplace(key, items_.size());
    if (is_new) items_.emplace_back(make_value());
    return std::uint64_t{entry->second};
  }
  [[nodiscard]] table::List to_list() const { return {items_}; }

 private:
  std::unordered_map<std::string, std::size_t> indices_;
  std::vector<table::Cell> items_;
};

/// Returns the log indices of the security fixes that changed `function`, newest first.
std::vector<std::uint32_t> get_security_fixes(const pipeline::Review& review,
                                              std::uint32_t function) {
  std::vector<std::uint32_t> fixes;
  const auto& change_history = review.ranking.change_history;
  if (!change_history) return fixes;
  const auto& function_ref = review.ranking.features.function_refs[function];
  for (const auto& change :
       change_history->files[function_ref.file_index].span_changes[function_ref.function_index]) {
    if (!change.is_creation &&
        change_history->commits[change.commit].category == history::CommitCategory::security_fix) {
      fixes.push_back(change.commit);
    }
  }
  return fixes;
}

table::List serialize_listing(const std::vector<ListedLine>& listing) {
  std::vector<table::Cell> lines;
  lines.reserve(listing.size());
  for (const auto& line : listing)
    lines.emplace_back(table::List{{std::uint64_t{line.evidence_bits}, line.segments}});
  return table::List{std::move(lines)};
}

/// Returns the source listing of each listed function, keyed by function index.
std::map<std::uint32_t, table::List> build_listings(const pipeline::Review& review) {
  const auto& ranking = review.ranking;
  std::vector<std::vector<std::uint32_t>> by_file(ranking.code_index.files.size());
  std::vector<history::FileLines> fixed_function_lines(by_file.size());
  std::map<std::uint32_t, table::List> listed;
  for (const auto function : review.listed) {
    const auto file = ranking.features.function_refs[function].file_index;
    listed[function] = {};
    by_file[file].push_back(function);
    if (get_security_fixes(review, function).empty()) continue;
    fixed_function_lines[file].path = ranking.get_file(function).path;
    fixed_function_lines[file].blob = ranking.get_file(function).blob;
    const auto& summary = ranking.get_summary(function);
    for (auto line = summary.start_line; line <= summary.end_line; ++line) {
      fixed_function_lines[file].lines.push_back(line);
    }
  }
  const auto fixes = review.fix_blame.blame_lines(
      review.codebase.get_commit().value_or(git::ObjectId{}), fixed_function_lines);

  run_in_parallel(by_file.size(), [&](std::size_t file) {
    if (by_file[file].empty()) return;
    const auto& indexed_file = ranking.code_index.files[file];
    const auto source = marks::parse_blob_version(
        review.codebase, review.codebase.get_files()[file], indexed_file.blob);
    if (!source) throw Error(indexed_file.path, "the file became unreadable during the scan");
    for (const auto function : by_file[file]) {
      const auto& syntax =
          source->functions[ranking.features.function_refs[function].function_index];
      listed.at(function) = serialize_listing(build_source_listing(
          *source, syntax, review.get_explanation(function), fixes.files[file]));
    }
  });
  return listed;
}

class ReportData {
 public:
  explicit ReportData(const pipeline::Review& review)
      : review_(review),
        forge_(forge::detect_forge(review.codebase)),
        listings_(build_listings(review)) {}

  [[nodiscard]] std::string get_title() const {
    if (forge_) return forge_->name;
    const auto& repository = review_.codebase.get_repository();
    if (!repository) return review_.codebase.get_root().filename();
    return repository->get_work_tree().value_or(repository->get_git_directory()).filename();
  }

  std::string serialize_json(std::optional<std::size_t> budget) {
    auto shown = review_.order;
    std::erase_if(shown, [&](auto function) { return !review_.is_in_scope(function); });
    if (!review_.branch) review_.identities.load_all_files();
    std::vector<table::Cell> rows;
    rows.reserve(shown.size());
    for (const auto function : shown) rows.emplace_back(serialize_row(function));

    const auto& scores = review_.ranking.scores;
    const auto& commit = review_.codebase.get_commit();
    table::Object data{{
        {"title", get_title()},
        {"commit", commit ? commit->to_hex() : ""},
        {"marksFormat", std::int64_t{marks::marks_format_version}},
        {"fixBit", std::uint64_t{fix_bit}},
        {"budget", std::uint64_t{budget.value_or(0)}},
        {"ranked", std::uint64_t{scores.size()}},
        {"risk", std::accumulate(scores.begin(), scores.end(), 0.0)},
        {"files", files_.to_list()},
        {"reasons", reasons_.to_list()},
        {"fixes", fixes_.to_list()},
    }};
    data.members.emplace_back("functions", table::List{std::move(rows)});
    if (forge_) {
      data.members.emplace_back(
          "forge", table::Object{{{"commits", forge_->commit_url_prefix},
                                  {"files", forge_->file_url_prefix},
                                  {"beforeLines", std::string(forge_->line_range_prefix)},
                                  {"betweenLines", std::string(forge_->line_range_separator)}}});
    }
    return table::to_json(std::move(data));
  }

 private:
  table::List serialize_row(std::uint32_t function) {
    const auto& ranking = review_.ranking;
    const auto& file = ranking.get_file(function);
    const auto& function_ref = ranking.features.function_refs[function];
    const auto& identity = review_.identities.get_identity(function_ref);
    const auto file_index = files_.intern_value(file.path, [&] {
      const bool is_on_forge =
          forge_ && forge::is_committed(review_.codebase, file.path, file.blob);
      const auto* language = syntax::find_language_by_id(file.summary.read_result.language);
      return table::List{{replace_invalid_utf8(file.path), std::string(language->display_name),
                          is_on_forge ? forge::percent_encode_path(file.path) : ""}};
    });
    std::vector<table::Cell> reasons;
    for (const auto& reason : review_.get_explanation(function).reasons) {
      reasons.push_back(reasons_.intern_value(
          reason.text, [&] { return table::List{{std::string(reason.topic), reason.text}}; }));
    }
    return table::List{{file_index, identity.scope, identity.name,
                        std::uint64_t{identity.start_line}, std::uint64_t{identity.end_line},
                        std::uint64_t{review_.ranks[function]}, double{ranking.scores[function]},
                        table::List{std::move(reasons)}, fmt::format("{:08x}", identity.signature),
                        fmt::format("{:016x}", identity.fingerprint),
                        serialize_optional_fields(function)}};
  }

  /// Serializes the fields that most functions omit.
  table::Object serialize_optional_fields(std::uint32_t function) {
    table::Object optional_fields;
    if (const auto kind = review_.ranking.get_summary(function).kind;
        kind != syntax::UnitKind::function) {
      optional_fields.members.emplace_back("kind", std::string(syntax::get_kind_name(kind)));
    }

    std::vector<table::Cell> fixes;
    for (const auto commit : get_security_fixes(review_, function)) {
      const auto fix = history::make_security_fix(review_.log->commits[commit]);
      fixes.push_back(fixes_.intern_value(fix.commit.to_hex(), [&] {
        return table::List{{fix.commit.to_hex(), format_date(fix.time), fix.subject}};
      }));
    }
    if (!fixes.empty())
      optional_fields.members.emplace_back("fixes", table::List{std::move(fixes)});

    for (const auto state : {State::valid, State::lapsed}) {
      if (const auto* mark = review_.find_mark(function, state)) {
        const bool is_current =
            state == State::valid && review_.get_reverted_fixes(function).empty();
        optional_fields.members.emplace_back(
            is_current ? "mark" : "lapsed",
            table::Object{
                {{"verdict", mark->verdict}, {"note", mark->note}, {"time", mark->time}}});
      }
    }
    if (!review_.get_reverted_fixes(function).empty())
      optional_fields.members.emplace_back("undoesFix", true);
    if (const auto listing = listings_.find(function); listing != listings_.end()) {
      optional_fields.members.emplace_back("source", std::move(listing->second));
    }
    return optional_fields;
  }

  const pipeline::Review& review_;
  std::optional<forge::Forge> forge_;
  std::map<std::uint32_t, table::List> listings_;
  InternTable files_;
  InternTable reasons_;
  InternTable fixes_;
};

/// Escapes `<`, which JSON has only inside strings, so that `json` cannot close the script element.
Html make_data_element(std::string_view json) {
  std::string markup = R"(<script type="application/json" id="data">)";
  for (const char c : json) markup += c == '<' ? "\\u003c" : std::string_view(&c, 1);
  return Html::from_trusted_markup(markup + "</script>");
}

Html make_paragraphs(std::span<const std::string> lines, const std::string& css_class) {
  Html html;
  for (const auto& line : lines)
    html += make_element("p", escape_control_characters(line), {{"class", css_class}});
  return html;
}

}  // namespace

std::string render_html_report(const pipeline::Review& review, std::span<const std::string> notes,
                               std::optional<std::size_t> budget) {
  ReportData data(review);
  auto body = make_paragraphs(review.failures, "callout");
  body += make_paragraphs(format_callouts(review, add_single_quotes), "callout");
  body = make_element("div", body, {{"id", "callouts"}});
  body += Html::from_trusted_markup(std::string(report_body));
  const auto scanned = make_element("summary", "What was scanned and skipped") +
                       make_paragraphs(format_progress_lines(review), "note") +
                       make_paragraphs(notes, "note");
  body += make_element("details", scanned, {{"id", "scanned"}});
  body += make_data_element(data.serialize_json(budget));
  return html::render_page({data.get_title(), std::move(body), report_style, report_script});
}

}  // namespace vulnlore::report
