#include "ml/transformer/pickle.hpp"

#include <fmt/format.h>

#include <cstring>

#include "base/error.hpp"

namespace vulnlore::transformer {
namespace {

/// The state dictionary of the largest encoder needs only tens of thousands of opcodes.
constexpr std::size_t max_opcode_count = 2'000'000;
constexpr std::size_t max_name_length = 200;

[[noreturn]] void throw_corrupt_pickle() { throw Error("not a PyTorch weight file, or corrupt"); }

/// Opcode names follow Python's `pickletools`.
enum Opcode : unsigned char {
  mark = '(',
  empty_tuple = ')',
  stop = '.',
  binfloat = 'G',
  binint = 'J',
  binint1 = 'K',
  binint2 = 'M',
  none = 'N',
  binpersid = 'Q',
  reduce = 'R',
  binstring = 'T',
  short_binstring = 'U',
  binunicode = 'X',
  empty_list = ']',
  append_one = 'a',
  build = 'b',
  global = 'c',
  appends = 'e',
  binget = 'h',
  long_binget = 'j',
  binput = 'q',
  long_binput = 'r',
  setitem = 's',
  tuple = 't',
  setitems = 'u',
  empty_dict = '}',
  proto = 0x80,
  tuple1 = 0x85,
  tuple2 = 0x86,
  tuple3 = 0x87,
  newtrue = 0x88,
  newfalse = 0x89,
  long1 = 0x8a,
  short_binunicode = 0x8c,
  stack_global = 0x93,
  memoize = 0x94,
  frame = 0x95,
};

}  // namespace

const PickleValue& PickleValue::operator[](std::size_t index) const {
  if (index >= items.size()) throw_corrupt_pickle();
  return *items[index];
}

const PickleValue& Unpickler::read_pickle() {
  stack_.clear();
  marks_.clear();
  memo_.clear();
  for (std::size_t opcode_count = 0; opcode_count < max_opcode_count; ++opcode_count) {
    const auto code = read_integer(1);
    if (code == stop) return get_top();
    execute_opcode(code);
  }
  throw_corrupt_pickle();
}

std::string_view Unpickler::read_bytes(std::size_t count) {
  if (count > remaining_.size()) throw Error("the file is truncated or corrupt");
  const auto taken = remaining_.substr(0, count);
  remaining_.remove_prefix(count);
  return taken;
}

std::uint64_t Unpickler::read_integer(std::size_t size) {
  std::uint64_t number = 0;
  std::memcpy(&number, read_bytes(size).data(), std::min(size, sizeof number));
  return number;
}

std::string_view Unpickler::read_line() {
  const auto line = read_bytes(remaining_.find('\n'));
  read_bytes(1);
  return line;
}

void Unpickler::push_value(PickleValue value) {
  stack_.push_back(&values_.emplace_back(std::move(value)));
}

void Unpickler::push_global(std::string_view module, std::string_view name) {
  if (module.size() + name.size() > max_name_length) throw_corrupt_pickle();
  push_value(
      {PickleValue::Kind::global, 0, names_.emplace_back(fmt::format("{}.{}", module, name))});
}

PickleValue& Unpickler::get_top() const {
  if (stack_.empty()) throw_corrupt_pickle();
  return *stack_.back();
}

std::vector<const PickleValue*> Unpickler::pop_values(std::size_t count) {
  if (count > stack_.size()) throw_corrupt_pickle();
  std::vector<const PickleValue*> items(stack_.end() - count, stack_.end());
  stack_.resize(stack_.size() - count);
  return items;
}

std::vector<const PickleValue*> Unpickler::pop_to_mark() {
  if (marks_.empty()) throw_corrupt_pickle();
  const auto count = stack_.size() - marks_.back();
  marks_.pop_back();
  return pop_values(count);
}

void Unpickler::append_items(const std::vector<const PickleValue*>& items) {
  get_top().items.insert(get_top().items.end(), items.begin(), items.end());
}

void Unpickler::execute_opcode(unsigned char code) {
  using Kind = PickleValue::Kind;
  const auto push_number = [&](std::int64_t number) { push_value({Kind::number, number}); };
  const auto push_items = [&](auto items) { push_value({Kind::items, 0, {}, std::move(items)}); };
  // clang-format off
  switch (code) {
    case proto: read_bytes(1); break;
    case frame: read_bytes(8); break;
    case mark: marks_.push_back(stack_.size()); break;
    case none: case newtrue: case newfalse: push_value({}); break;
    case binfloat: read_bytes(8); push_value({}); break;
    case binint1: push_number(read_integer(1)); break;
    case binint2: push_number(read_integer(2)); break;
    case binint: push_number(static_cast<std::int32_t>(read_integer(4))); break;
    case long1: push_number(read_integer(read_integer(1))); break;
    case short_binstring: case short_binunicode: push_value({Kind::text, 0, read_bytes(read_integer(1))}); break;
    case binstring: case binunicode: push_value({Kind::text, 0, read_bytes(read_integer(4))}); break;
    case empty_tuple: case empty_list: case empty_dict: push_value({Kind::items}); break;
    case tuple1: case tuple2: case tuple3: push_items(pop_values(code - tuple1 + 1)); break;
    case tuple: push_items(pop_to_mark()); break;
    case append_one: append_items(pop_values(1)); break;
    case setitem: append_items(pop_values(2)); break;
    case appends: case setitems: append_items(pop_to_mark()); break;
    case build: pop_values(1); break;
    case binpersid: push_value({Kind::persistent, 0, {}, pop_values(1)}); break;
    case binput: case long_binput: memo_[read_integer(code == binput ? 1 : 4)] = &get_top(); break;
    case memoize: memo_.emplace(memo_.size(), &get_top()); break;
    // clang-format on
    case binget:
    case long_binget: {
      const auto found = memo_.find(read_integer(code == binget ? 1 : 4));
      if (found == memo_.end()) throw_corrupt_pickle();
      stack_.push_back(found->second);
      break;
    }
    case global: {
      const auto module = read_line();
      push_global(module, read_line());
      break;
    }
    case stack_global: {
      const auto parts = pop_values(2);
      push_global(parts[0]->text, parts[1]->text);
      break;
    }
    case reduce: {
      const auto parts = pop_values(2);
      push_value({Kind::call, 0, parts[0]->text, {parts[1]}});
      break;
    }
    default:
      throw_corrupt_pickle();
  }
}

}  // namespace vulnlore::transformer
