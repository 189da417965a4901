#include "scan/marks/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/formats/text_input.hpp"
#include "base/formats/yaml.hpp"
#include "base/number.hpp"
#include "base/storage/format_version.hpp"
#include "base/text.hpp"

namespace vulnlore::marks {
namespace {

constexpr std::size_t max_value_count = 1'000;
constexpr std::size_t max_value_bytes = 1'000;

std::vector<std::string> parse_string_list(const YAML::Node& node) {
  std::vector<std::string> values;
  const auto append_value = [&](const YAML::Node& item) {
    // YAML parses an unquoted `!pattern` as a tag with an empty value.
    if (!item.IsScalar() || item.Scalar().empty() || item.Tag().size() > 1) {
      throw Error("expected a value or a list of values; put a pattern in quotes");
    }
    if (values.size() == max_value_count || item.Scalar().size() > max_value_bytes) {
      throw Error("a list may contain up to 1,000 values of up to 1,000 bytes each");
    }
    values.push_back(item.Scalar());
  };
  if (node.IsSequence()) {
    for (const auto& item : node) append_value(item);
  } else if (!node.IsNull()) {
    append_value(node);
  }
  return values;
}

/// Rejects patterns that would silently match no path.
std::vector<std::string> parse_pattern_list(const YAML::Node& node) {
  auto patterns = parse_string_list(node);
  for (const auto& pattern : patterns) {
    if (node.IsScalar() && node.Tag() == "?" && pattern.contains(", ")) {
      throw Error("write several patterns as a list, like [a/, b/]");
    }
    const auto is_backslash_separator = [](char current, char next) {
      return current == '\\' && is_letter(next);
    };
    if (pattern.ends_with('\\') ||
        std::ranges::adjacent_find(pattern, is_backslash_separator) != pattern.end()) {
      throw Error(fmt::format("use / as the path separator, not \\, in '{}'", pattern));
    }
  }
  return patterns;
}

std::size_t parse_positive_count(const YAML::Node& node) {
  const auto count = formats::parse_count(node.Scalar()).value_or(0);
  if (count == 0) throw Error("expected a whole number of at least 1, in digits alone");
  return count;
}

std::string normalize_key(std::string_view name) {
  auto key = to_lower(name);
  std::ranges::replace(key, '_', '-');
  return key;
}

void apply_setting(const std::string& key, const YAML::Node& value, ProjectSettings& settings) {
  if (key == "version") {
    storage::check_version("settings", static_cast<std::int64_t>(parse_positive_count(value)), 1);
  } else if (key == "exclude") {
    settings.selection.exclude = parse_pattern_list(value);
  } else if (key == "include") {
    settings.selection.include = parse_pattern_list(value);
  } else if (key == "default-excludes") {
    if (!YAML::convert<bool>::decode(value, settings.selection.use_default_excludes)) {
      throw Error("expected true or false");
    }
  } else if (key == "top") {
    settings.top = parse_positive_count(value);
  } else if (key == "budget") {
    settings.budget = parse_positive_count(value);
  } else if (key == "fail-on") {
    for (const auto& gate : parse_string_list(value)) settings.gates.add_gate(gate);
  } else {
    throw Error(
        "no such setting; there are exclude, include, default-excludes, top, budget and fail-on "
        "(--no-settings ignores this file)");
  }
  if (settings.top && settings.budget) throw Error("give either top or budget");
}

}  // namespace

void Gates::add_gate(std::string_view text) {
  constexpr std::string_view top = "top:";
  const auto gate = to_lower(trim_whitespace(text));
  if (gate == "reverted-fix") {
    reverted_fix = true;
    return;
  }
  auto number =
      gate.starts_with(top) ? trim_whitespace(std::string_view(gate).substr(top.size())) : "";
  if (number.ends_with('%')) number.remove_suffix(1);
  const auto percent = parse_number(number);
  if (!percent || *percent <= 0 || *percent > 100) {
    throw Error(fmt::format("'{}' is neither reverted-fix nor top:PERCENT, such as top:5", text));
  }
  top_percent = std::max(*percent, top_percent.value_or(0));
}

ProjectSettings parse_settings(const ProjectFileText& file) {
  ProjectSettings settings;
  formats::require_text(file.text, file.origin);
  formats::read_yaml(file.text, file.origin, [&](const YAML::Node& root) {
    formats::for_each_entry(root, normalize_key, [&](const auto& key, const auto& value) {
      apply_setting(key, value, settings);
    });
  });
  return settings;
}

}  // namespace vulnlore::marks
