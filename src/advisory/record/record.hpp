#pragma once

// The parsers of each JSON format, and their shared helpers. Published records violate their
// schemas, so a member that is missing or has the wrong type is read as empty.

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "advisory/record/advisory.hpp"

namespace vulnlore::record {

using Json = nlohmann::json;

Advisory parse_cve5(const Json& record);
/// Parses a CVE 5 `affected` list, and adds the fixes of its commit ranges to `advisory`.
std::vector<Affected> parse_cve5_products(const Json::array_t& affected, Advisory& advisory);
/// Parses NVD's `configurations` or CVE 5's `cpeApplicability`.
std::vector<Affected> parse_cpe_products(const Json::array_t& configurations);
/// `record` is the `cve` member of one element of `vulnerabilities`.
Advisory parse_nvd(const Json& record);
Advisory parse_osv(const Json& record);
/// Returns one advisory for each vulnerability in `document`.
std::vector<Advisory> parse_csaf(const Json& document);

const Json& get_member(const Json& object, std::string_view name);
const Json::array_t& get_array(const Json& object, std::string_view name);
/// Returns a string or number `value` as text, and "" for other types.
std::string convert_to_text(const Json& value);
std::string get_text(const Json& object, std::string_view name);
/// Returns the value of an enumeration member in lowercase, since records vary its case.
std::string get_keyword(const Json& object, std::string_view name);
/// Returns the English entry, or else the first, of the `{lang, value}` array in member `name`.
std::string get_english_text(const Json& object, std::string_view name);

/// Returns `text` trimmed, or "" for a placeholder such as "n/a" or "unspecified".
std::string strip_placeholder(const std::string& text);

void add_alias(Advisory& advisory, const std::string& id);
/// Adds the CWE id, such as "CWE-79", that `text` starts with, if any.
void add_cwe(Advisory& advisory, std::string_view text);
/// Also adds a fix if `url` is a commit URL.
void add_reference(Advisory& advisory, const std::string& url);
void add_fix(Advisory& advisory, std::string_view repository, std::string_view commit);
/// Deduplicates the aliases, CWEs, references and fixes of `advisory`.
void remove_duplicates(Advisory& advisory);
/// Adds the ranges parsed from `text`, or sets `affected.incomplete` if parsing fails.
void add_ranges(Affected& affected, const std::string& text);
/// Uses `products` if `advisory` has none yet, or if only `products` have version ranges.
void set_fallback_products(Advisory& advisory, std::vector<Affected> products);
/// Merges entries with equal names and ecosystem, and removes entries without a product name.
void merge_products(std::vector<Affected>& affected);

}  // namespace vulnlore::record
