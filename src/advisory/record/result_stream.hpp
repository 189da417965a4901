#pragma once

#include <expected>
#include <generator>
#include <optional>
#include <utility>

#include "base/error.hpp"

// GCC 16 inlines only the `operator new` of a std::generator frame, and then reports a mismatch.
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"

namespace vulnlore::record {

/// A lazy sequence in which an Error replaces one element and later elements still follow.
template <class T>
using ResultStream = std::generator<std::expected<T, Error>>;

/// Yields `results`. An Error that `results` throws becomes the last element.
template <class T>
ResultStream<T> yield_thrown_error(ResultStream<T> results) {
  std::optional<Error> failure;
  try {
    co_yield std::ranges::elements_of(std::move(results));
  } catch (const Error& error) {
    failure = error;
  }
  if (failure) co_yield std::unexpected(*failure);
}

}  // namespace vulnlore::record
