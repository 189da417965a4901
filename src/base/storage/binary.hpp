#pragma once

// Little-endian serialization for stored and cached structures. A struct that is not trivially
// copyable lists its members once for reading and writing: `void fields(auto& io) { io(a, b); }`.

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "base/error.hpp"

namespace vulnlore::storage {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept TriviallySerializable = std::is_trivially_copyable_v<T>;

class BinaryWriter {
 public:
  void operator()(const auto&... values) { (write_value(values), ...); }
  [[nodiscard]] const std::string& get_bytes() const { return bytes_; }

 private:
  template <class T>
  void write_value(const T& value) {
    if constexpr (requires(T& mutable_value) { mutable_value.fields(*this); }) {
      const_cast<T&>(value).fields(*this);
    } else if constexpr (TriviallySerializable<T>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else {
      using Item = typename T::value_type;
      write_value(static_cast<std::uint32_t>(value.size()));
      if constexpr (TriviallySerializable<Item>) {
        bytes_.append(reinterpret_cast<const char*>(value.data()), value.size() * sizeof(Item));
      } else {
        for (const auto& item : value) write_value(item);
      }
    }
  }

  std::string bytes_;
};

/// Throws on truncated input, and never allocates more elements than the input can contain.
class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : remaining_(bytes) {}
  void operator()(auto&... values) { (read_value(values), ...); }

 private:
  std::string_view consume_bytes(std::size_t count) {
    if (count > remaining_.size()) {
      throw Error("truncated data: expected " + std::to_string(count) + " more bytes, got " +
                  std::to_string(remaining_.size()));
    }
    const auto consumed = remaining_.substr(0, count);
    remaining_.remove_prefix(count);
    return consumed;
  }

  template <class T>
  void read_value(T& value) {
    if constexpr (requires { value.fields(*this); }) {
      value.fields(*this);
    } else if constexpr (TriviallySerializable<T>) {
      consume_bytes(sizeof(T)).copy(reinterpret_cast<char*>(&value), sizeof(T));
    } else {
      using Item = typename T::value_type;
      std::uint32_t count = 0;
      read_value(count);
      value.clear();
      if constexpr (TriviallySerializable<Item>) {
        const auto bytes = consume_bytes(count * sizeof(Item));
        value.resize(count);
        bytes.copy(reinterpret_cast<char*>(value.data()), bytes.size());
      } else {
        while (count-- > 0) read_value(value.emplace_back());
      }
    }
  }

  std::string_view remaining_;
};

std::string to_bytes(const auto& value) {
  BinaryWriter writer;
  writer(value);
  return writer.get_bytes();
}

template <class T>
T from_bytes(std::string_view bytes) {
  T value;
  BinaryReader reader(bytes);
  reader(value);
  return value;
}

/// Returns one Zstandard frame with a checksum.
std::string compress_frame(std::string_view bytes, int level);
/// Returns nullopt if `frame` is corrupt or its content exceeds `max_bytes`.
std::optional<std::string> decompress_frame(std::string_view frame, std::size_t max_bytes);

}  // namespace vulnlore::storage
