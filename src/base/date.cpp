#include "base/date.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <sstream>

namespace vulnlore {
namespace {

/// Clamps `time` to a four-digit year, because commit dates are arbitrary user input.
std::tm to_calendar_time(Timestamp time, Timestamp min_time = 0) {
  constexpr Timestamp end_of_9999 = 253'402'300'799;
  return fmt::gmtime(std::clamp<Timestamp>(time, min_time, end_of_9999));
}

}  // namespace

std::string format_timestamp(Timestamp time) {
  // Go advisories encode "never" as 0001-01-01.
  return fmt::format("{:%FT%T}Z", to_calendar_time(time, get_year_start(1)));
}

std::string format_date(Timestamp time) { return fmt::format("{:%F}", to_calendar_time(time)); }

std::optional<Timestamp> parse_timestamp(std::string_view text, TimeZone time_zone) {
  std::string normalized(text);
  std::ranges::replace(normalized, ' ', 'T');
  // A time point with nanoseconds would overflow outside the years 1678 to 2262.
  if (const auto period = normalized.find('.'); period != std::string::npos) {
    normalized.erase(period, normalized.find_first_not_of("0123456789", period + 1) - period);
  }
  for (const std::string format : {"%FT%TZ", "%FT%T%Ez", "%FT%T%z", "%FT%T"}) {
    if (format == "%FT%T" && time_zone == TimeZone::required) break;
    std::istringstream stream(normalized);
    std::chrono::sys_seconds time;
    if (stream >> std::chrono::parse(format, time) && stream.peek() == EOF) {
      return time.time_since_epoch().count();
    }
  }
  return std::nullopt;
}

std::optional<Timestamp> parse_date(std::string_view text) {
  std::string normalized(text);
  std::ranges::replace(normalized, '/', '-');
  std::istringstream stream(normalized);
  std::chrono::sys_days day;
  // `%F` also accepts a short year, which would misread "10/12/21".
  if (normalized.find('-') != 4 || !(stream >> std::chrono::parse("%F", day))) return std::nullopt;
  return day.time_since_epoch().count() * seconds_per_day;
}

int get_year(Timestamp time) { return to_calendar_time(time).tm_year + 1900; }

Timestamp get_year_start(int year) {
  using namespace std::chrono;
  return sys_seconds(sys_days(std::chrono::year(year) / January / 1)).time_since_epoch().count();
}

}  // namespace vulnlore
