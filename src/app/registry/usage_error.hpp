#pragma once

#include "base/error.hpp"

namespace vulnlore::registry {

/// Thrown if the arguments violate the command's option declarations.
class UsageError : public Error {
 public:
  using Error::Error;
};

}  // namespace vulnlore::registry
