#include "advisory/record/writers.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <nlohmann/json.hpp>

#include "advisory/version/notation.hpp"
#include "base/date.hpp"
#include "base/formats/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace vulnlore::record {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string get_or_default(const std::string& text, const std::string& default_text) {
  return trim_whitespace(text).empty() ? default_text : text;
}

/// Truncates `text` to `max_characters` code points, as the CVE schema's length limits require.
std::string truncate_text(const std::string& text, std::size_t max_characters) {
  const auto get_prefix_bytes = [&](std::size_t count) {
    std::size_t end = 0;
    while (count-- > 0 && end < text.size()) end += decode_character(text, end).size;
    return end;
  };
  if (get_prefix_bytes(max_characters) == text.size()) return text;
  return text.substr(0, get_prefix_bytes(max_characters - 3)) + "...";
}

/// An id outside OSV's registered databases needs the "x_" prefix.
std::string make_osv_id(const Advisory& advisory) {
  const bool registered = advisory.format == Format::osv || advisory.id == find_cve_id(advisory);
  constexpr std::array prefixes = {"x_", "GHSA-", "GO-", "OSV-", "PYSEC-", "RUSTSEC-"};
  const auto has_prefix = [&](const char* prefix) { return advisory.id.starts_with(prefix); };
  return registered || std::ranges::any_of(prefixes, has_prefix) ? advisory.id : "x_" + advisory.id;
}

/// Converts `time` to UTC, or returns the current time if invalid. No time zone means UTC.
std::string format_osv_time(const std::string& time) {
  return format_timestamp(parse_timestamp(time).value_or(std::time(nullptr)));
}

bool has_commit_bound(const version::Range& range) {
  return version::is_commit_id(version::get_lower_bound(range).version) ||
         version::is_commit_id(version::get_upper_bound(range).version);
}

/// A GIT range needs a repository and a full hash, which only a fix in `fixes` can supply.
void add_osv_commit_range(OrderedJson& entry, const version::Range& range,
                          const std::vector<Fix>& fixes) {
  constexpr std::size_t sha1_length = 40;
  const auto fix = std::ranges::find_if(fixes, [&](const Fix& candidate) {
    return candidate.commit.size() >= sha1_length && candidate.commit.starts_with(range.fixed);
  });
  if (!range.introduced.empty() || range.fixed.empty() || fix == fixes.end()) {
    entry["database_specific"]["commit_ranges"].push_back(version::format_range(range));
    return;
  }
  const auto events = OrderedJson::array({{{"introduced", "0"}}, {{"fixed", fix->commit}}});
  entry["ranges"].push_back({{"type", "GIT"}, {"repo", fix->repository}, {"events", events}});
}

OrderedJson make_osv_entry(const Affected& product, const std::vector<Fix>& fixes) {
  OrderedJson entry = OrderedJson::object();
  std::vector<version::Range> release_ranges;
  for (const auto& range : product.ranges) {
    if (has_commit_bound(range)) {
      add_osv_commit_range(entry, range, fixes);
      continue;
    }
    release_ranges.push_back(range);
    const auto end = version::get_upper_bound(range);
    const bool ends_at_branch = end.side == version::Bound::Side::above_branch;
    if (!range.exact.empty() && !ends_at_branch) {
      entry["versions"].push_back(range.exact);
      continue;
    }
    OrderedJson events = OrderedJson::array(
        {{{"introduced", get_or_default(version::get_lower_bound(range).version, "0")}}});
    if (ends_at_branch) {
      events.push_back({{"limit", version::get_next_branch(end.version)}});
    } else if (!end.version.empty()) {
      events.push_back({{range.fixed.empty() ? "last_affected" : "fixed", end.version}});
    }
    entry["ranges"].push_back({{"type", "ECOSYSTEM"}, {"events", events}});
  }
  auto& database_specific = entry["database_specific"];
  if (database_specific.is_null()) database_specific = OrderedJson::object();
  if (!product.vendor.empty()) database_specific["vendor"] = product.vendor;
  if (!product.product.empty()) database_specific["product"] = product.product;
  if (const auto vers = version::format_vers(release_ranges); !vers.empty())
    database_specific["vers"] = vers;
  return entry;
}

OrderedJson make_cve5_version(const version::Range& range) {
  using Side = version::Bound::Side;
  const auto end = version::get_upper_bound(range);
  OrderedJson entry = {{"version", get_or_default(version::get_lower_bound(range).version, "0")},
                       {"status", "affected"}};
  if (!range.exact.empty() && end.side == Side::above) return entry;
  entry["versionType"] = version::is_commit_id(end.version) ? "git" : "custom";
  if (end.side == Side::above) entry["lessThanOrEqual"] = end.version;
  if (end.side == Side::below) entry["lessThan"] = end.version;
  if (end.side == Side::above_branch) entry["lessThan"] = end.version + ".*";
  if (end.side == Side::highest) entry["lessThan"] = "*";
  return entry;
}

OrderedJson make_cve5_entry(const Affected& product) {
  OrderedJson entry = {{"vendor", truncate_text(get_or_default(product.vendor, "n/a"), 512)},
                       {"product", truncate_text(get_or_default(product.product, "n/a"), 2048)},
                       {"defaultStatus", "unknown"}};
  for (const auto& range : product.ranges) {
    auto& versions = entry["versions"];
    // The first matching entry sets a version's status, so a preceding entry excludes `start`.
    if (const auto start = version::get_lower_bound(range);
        start.side == version::Bound::Side::above) {
      versions.push_back({{"version", start.version}, {"status", "unaffected"}});
    }
    const auto version = make_cve5_version(range);
    if (std::ranges::find(versions, version) == versions.end()) versions.push_back(version);
  }
  return entry;
}

}  // namespace

std::string format_osv(const Advisory& advisory) {
  OrderedJson record = {{"schema_version", "1.7.0"},
                        {"id", make_osv_id(advisory)},
                        {"modified", format_osv_time(advisory.modified)}};
  if (advisory.state != State::published)
    record["withdrawn"] = record["modified"].get<std::string>();
  if (!advisory.aliases.empty()) record["aliases"] = advisory.aliases;
  if (!advisory.title.empty()) record["summary"] = advisory.title;
  record["details"] = advisory.description;
  record["affected"] = OrderedJson::array();
  for (const auto& product : advisory.affected)
    record["affected"].push_back(make_osv_entry(product, advisory.fixes));
  return formats::dump_json(record);
}

std::string format_cve5(const Advisory& advisory) {
  const std::string null_organization_id = "00000000-0000-4000-9000-000000000000";
  const bool published = advisory.state == State::published;
  // Withdrawing another database's record does not reject the CVE that is its alias.
  const auto cve = find_cve_id(advisory);
  const auto id = get_or_default(published || cve == advisory.id ? cve : "", "CVE-0000-0000");
  OrderedJson cna = {{"providerMetadata", {{"orgId", null_organization_id}}}};
  cna[published ? "descriptions" : "rejectedReasons"] = OrderedJson::array(
      {{{"lang", "en"},
        {"value", truncate_text(get_or_default(advisory.description, "n/a"), 4096)}}});
  if (published) {
    for (const auto& product : advisory.affected)
      cna["affected"].push_back(make_cve5_entry(product));
    if (advisory.affected.empty()) cna["affected"].push_back(make_cve5_entry({}));
    cna["references"] = OrderedJson::array({{{"url", "https://www.cve.org/CVERecord?id=" + id}}});
  }
  if (id != advisory.id) cna["x_sourceId"] = advisory.id;
  return formats::dump_json(OrderedJson{{"dataType", "CVE_RECORD"},
                                        {"dataVersion", "5.1"},
                                        {"cveMetadata",
                                         {{"cveId", id},
                                          {"assignerOrgId", null_organization_id},
                                          {"state", published ? "PUBLISHED" : "REJECTED"}}},
                                        {"containers", {{"cna", cna}}}});
}

}  // namespace vulnlore::record
