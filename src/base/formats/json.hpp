#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

#include "base/formats/row_reader.hpp"

namespace vulnlore::formats {

/// Throws an Error without file context if `text` is invalid.
nlohmann::json parse_json(std::string_view text);

/// Serializes `value` for output: escapes all control characters and replaces invalid UTF-8.
std::string dump_json(const nlohmann::json& value, int indent = -1);
std::string dump_json(const nlohmann::ordered_json& value, int indent = -1);

/// Extracts `fields` from `object`. The row's line is 0, and errors have no file context.
Row make_row(const nlohmann::json& object, std::span<const Field> fields);

}  // namespace vulnlore::formats
