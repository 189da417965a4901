#pragma once

// Passing memory and objects between C++ and Python.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace vulnlore::python {

namespace nb = nanobind;

/// Returns a memoryview that owns `values`, without copying them.
template <class T>
nb::object make_memoryview(std::vector<T> values) {
  values.reserve(1);  // An empty memoryview still needs a non-null pointer.
  auto* const owned = new std::vector<T>(std::move(values));
  const nb::capsule owner(
      owned, [](void* pointer) noexcept { delete static_cast<std::vector<T>*>(pointer); });
  return nb::ndarray<nb::memview, T>(owned->data(), {owned->size()}, owner).cast();
}

inline nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }
inline std::string to_std_string(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// Wraps `object` so that it can be copied and destroyed without holding the GIL.
inline std::shared_ptr<nb::object> make_shared_object(nb::object object) {
  return {new nb::object(std::move(object)), [](nb::object* pointer) {
            const nb::gil_scoped_acquire gil;
            delete pointer;
          }};
}

}  // namespace vulnlore::python
