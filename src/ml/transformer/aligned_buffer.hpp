#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>

#include "base/handle.hpp"

namespace vulnlore::transformer {

constexpr std::size_t round_up(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

inline void free_buffer(void* memory) { std::free(memory); }

/// Uninitialized memory that is aligned to a cache line.
template <class T>
using AlignedBuffer = Handle<T, free_buffer>;

template <class T>
AlignedBuffer<T> make_buffer(std::size_t count) {
  constexpr std::size_t cache_line_size = 64;
  void* memory =
      std::aligned_alloc(cache_line_size, round_up(count * sizeof(T) + 1, cache_line_size));
  if (memory == nullptr) throw std::bad_alloc();
  return AlignedBuffer<T>(static_cast<T*>(memory));
}

}  // namespace vulnlore::transformer
