#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "source/syntax/c_header.hpp"

namespace vulnlore::syntax {

/// A function definition. The integer members are token indices in its preprocessor variant.
struct CDefinition {
  std::string name;
  std::string scope;
  std::size_t first = 0;
  std::size_t parameters = 0;
  std::size_t body = 0;
  std::size_t last = 0;
};

struct CDefinitions {
  /// The definitions in source order, including the methods of local classes.
  std::vector<CDefinition> functions;
  bool is_cpp = false;
};

/// With `use_indentation`, the end of a body with unbalanced braces is inferred from indentation.
CDefinitions find_c_definitions(const BracketedTokens& tokens, bool use_indentation);

}  // namespace vulnlore::syntax
