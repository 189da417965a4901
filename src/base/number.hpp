#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace vulnlore {

/// Returns nullopt unless all of `text` is a finite number.
inline std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace vulnlore
