#pragma once

// Parses Python pickles as data. Calls in a pickle are recorded and never executed.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::transformer {

struct PickleValue {
  enum class Kind { other, number, text, global, items, call, persistent };

  Kind kind = Kind::other;
  std::int64_t number = 0;
  /// A string value, or the "module.name" of a global or a callee.
  std::string_view text;
  /// The elements of a tuple or list, or the alternating keys and values of a dictionary. For a
  /// call or a persistent id, the first item is the argument tuple.
  std::vector<const PickleValue*> items;

  /// Throws if `index` is out of range.
  const PickleValue& operator[](std::size_t index) const;
};

class Unpickler {
 public:
  explicit Unpickler(std::string_view bytes) : remaining_(bytes) {}

  /// Parses the next pickle. The result is valid for the lifetime of this `Unpickler`.
  const PickleValue& read_pickle();
  std::string_view read_bytes(std::size_t count);
  std::uint64_t read_integer(std::size_t size);

 private:
  void execute_opcode(unsigned char code);
  void push_value(PickleValue value);
  [[nodiscard]] PickleValue& get_top() const;
  std::vector<const PickleValue*> pop_values(std::size_t count);
  std::vector<const PickleValue*> pop_to_mark();
  void append_items(const std::vector<const PickleValue*>& items);
  std::string_view read_line();
  void push_global(std::string_view module, std::string_view name);

  std::string_view remaining_;
  std::deque<PickleValue> values_;
  std::deque<std::string> names_;
  std::vector<PickleValue*> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::uint64_t, PickleValue*> memo_;
};

}  // namespace vulnlore::transformer
