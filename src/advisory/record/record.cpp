#include "advisory/record/record.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "advisory/version/notation.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "source/forge/commit_url.hpp"

namespace vulnlore::record {
namespace {

template <class T>
void deduplicate_list(std::vector<T>& list) {
  std::set<T> seen;
  std::erase_if(list, [&](const T& item) { return !seen.insert(item).second; });
}

}  // namespace

const Json& get_member(const Json& object, std::string_view name) {
  static const Json null_value;
  const auto found = object.find(name);
  return found == object.end() ? null_value : *found;
}

const Json::array_t& get_array(const Json& object, std::string_view name) {
  static const Json::array_t empty_array;
  const auto& value = get_member(object, name);
  return value.is_array() ? value.get_ref<const Json::array_t&>() : empty_array;
}

std::string convert_to_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() ? value.dump() : "";
}

std::string get_text(const Json& object, std::string_view name) {
  return convert_to_text(get_member(object, name));
}

std::string get_keyword(const Json& object, std::string_view name) {
  return to_lower(trim_whitespace(get_text(object, name)));
}

std::string get_english_text(const Json& object, std::string_view name) {
  const auto& texts = get_array(object, name);
  for (const auto& text : texts) {
    if (to_lower(get_text(text, "lang")).starts_with("en")) return get_text(text, "value");
  }
  return texts.empty() ? "" : get_text(texts.front(), "value");
}

std::string strip_placeholder(const std::string& text) {
  constexpr std::array placeholders = {"n/a",
                                       "na",
                                       "unspecified",
                                       "unknown",
                                       "none",
                                       "-",
                                       "*",
                                       "--",
                                       "–",
                                       "—",
                                       "?",
                                       "null",
                                       "nil",
                                       "nan",
                                       "#n/a",
                                       "n.a.",
                                       "tbd",
                                       "\\n",
                                       "not applicable",
                                       "not available"};
  const auto trimmed = trim_whitespace(text);
  const bool is_placeholder = std::ranges::contains(placeholders, to_lower(trimmed));
  return is_placeholder ? "" : std::string(trimmed);
}

void add_alias(Advisory& advisory, const std::string& id) {
  if (!id.empty() && id != advisory.id) advisory.aliases.push_back(id);
}

void add_cwe(Advisory& advisory, std::string_view text) {
  constexpr std::string_view prefix = "CWE-";
  if (!text.starts_with(prefix)) return;
  const auto cwe = text.substr(0, text.find_first_not_of("0123456789", prefix.size()));
  if (cwe != prefix) advisory.cwes.emplace_back(cwe);
}

void add_reference(Advisory& advisory, const std::string& url) {
  if (url.empty()) return;
  advisory.references.push_back(url);
  if (auto fix = forge::parse_commit_url(url)) advisory.fixes.push_back(std::move(*fix));
}

void add_fix(Advisory& advisory, std::string_view repository, std::string_view commit) {
  if (auto fix = forge::make_commit_reference(repository, commit))
    advisory.fixes.push_back(std::move(*fix));
}

void remove_duplicates(Advisory& advisory) {
  for (auto* list : {&advisory.aliases, &advisory.cwes, &advisory.references}) {
    deduplicate_list(*list);
  }
  deduplicate_list(advisory.fixes);
}

void add_ranges(Affected& affected, const std::string& text) {
  if (const auto ranges = version::parse_ranges(text, affected.scheme)) {
    affected.ranges.append_range(*ranges);
  } else if (!strip_placeholder(text).empty()) {
    affected.incomplete = true;
  }
}

void set_fallback_products(Advisory& advisory, std::vector<Affected> products) {
  if (advisory.affected.empty() || (!has_ranges(advisory.affected) && has_ranges(products))) {
    advisory.affected = std::move(products);
  }
}

void merge_products(std::vector<Affected>& affected) {
  std::vector<Affected> joined;
  std::map<std::array<std::string, 4>, std::size_t> indices;
  std::set<std::pair<std::size_t, std::string>> known_ranges;
  for (auto& entry : affected) {
    if (entry.product.empty()) continue;
    const auto [found, is_new] = indices.try_emplace(
        {entry.vendor, entry.product, entry.ecosystem, entry.package}, joined.size());
    if (is_new)
      joined.push_back({.vendor = entry.vendor,
                        .product = entry.product,
                        .ecosystem = entry.ecosystem,
                        .package = entry.package});
    auto& product = joined[found->second];
    if (product.ranges.empty()) product.scheme = entry.scheme;
    product.incomplete |= entry.incomplete;
    product.inferred |= entry.inferred;
    for (auto& range : entry.ranges) {
      if (known_ranges.emplace(found->second, version::format_range(range)).second) {
        product.ranges.push_back(std::move(range));
      }
    }
  }
  affected = std::move(joined);
}

}  // namespace vulnlore::record
