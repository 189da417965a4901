#pragma once

#include <string>
#include <string_view>

#include "source/syntax/grammar.hpp"

namespace vulnlore::syntax {

/// The name of the anonymous function `callback` if it is an argument of a call that registers it
/// for a route or an event: "GET /download", "on login". Otherwise empty.
std::string find_handler_name(const Grammar& grammar, TSNode callback, std::string_view text);

/// The handler name of a Ruby `call` whose block is the callback: `get '/download' do`.
std::string find_block_handler_name(TSNode call, std::string_view text);

/// The name of the method that a Ruby `define_method(:name) do` call defines. Otherwise empty.
std::string find_defined_method_name(TSNode call, std::string_view text);

}  // namespace vulnlore::syntax
