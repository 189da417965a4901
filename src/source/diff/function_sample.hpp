#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "source/syntax/parsed_file.hpp"

namespace vulnlore::diff {

enum class SampleRole : std::uint8_t { positive, hard, easy };

std::string_view get_name(SampleRole role);
SampleRole parse_sample_role(std::string_view name);

/// The kind follows from a unit's `name`, so that corpora need no column for it.
syntax::UnitKind get_unit_kind(std::string_view name);

/// One version of one unit.
struct FunctionSample {
  std::string path;
  std::string scope;
  std::string name;
  std::string language;
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  std::uint64_t signature = 0;
  std::uint64_t fingerprint = 0;
  std::string text;

  [[nodiscard]] bool is_function() const {
    return get_unit_kind(name) == syntax::UnitKind::function;
  }
};

FunctionSample make_function_sample(const std::string& path, const syntax::ParsedFile& source,
                                    const syntax::Function& function);

/// The versions of a function before and after a commit.
struct FunctionPair {
  FunctionSample before;
  FunctionSample after;
};

}  // namespace vulnlore::diff
