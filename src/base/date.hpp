#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace vulnlore {

/// Unix time in seconds.
using Timestamp = std::int64_t;

constexpr Timestamp seconds_per_day = 86'400;
constexpr Timestamp seconds_per_year = 31'556'952;

/// Formats `time` as ISO 8601 in UTC: "2021-12-10T06:30:00Z".
std::string format_timestamp(Timestamp time);
/// Formats the UTC date of `time`: "2021-12-10".
std::string format_date(Timestamp time);

enum class TimeZone { defaults_to_utc, required };

/// Parses an ISO 8601 date and time. Accepts a space for the "T" and drops fractions of a second.
std::optional<Timestamp> parse_timestamp(std::string_view text,
                                         TimeZone time_zone = TimeZone::defaults_to_utc);
/// Parses "2021-12-10" or "2021/12/10" at the start of `text`, as midnight UTC.
std::optional<Timestamp> parse_date(std::string_view text);

int get_year(Timestamp time);
Timestamp get_year_start(int year);

}  // namespace vulnlore
