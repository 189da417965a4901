#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>

namespace vulnlore::git {

/// A SHA-1 object id. The all-zero id means "no object".
struct ObjectId {
  std::array<std::uint8_t, 20> bytes{};

  /// Parses all 40 hexadecimal `digits`.
  static ObjectId from_hex(std::string_view digits);

  explicit operator bool() const { return *this != ObjectId{}; }
  auto operator<=>(const ObjectId&) const = default;

  [[nodiscard]] std::string to_hex() const;
  /// Returns the first ten hexadecimal digits, for display.
  [[nodiscard]] std::string to_short_hex() const { return to_hex().substr(0, 10); }
};

/// Returns the id of the git blob whose content is `bytes`.
ObjectId compute_blob_id(std::string_view bytes);

}  // namespace vulnlore::git

template <>
struct std::hash<vulnlore::git::ObjectId> {
  std::size_t operator()(const vulnlore::git::ObjectId& id) const noexcept {
    std::size_t prefix = 0;
    std::memcpy(&prefix, id.bytes.data(), sizeof prefix);
    return prefix;
  }
};
