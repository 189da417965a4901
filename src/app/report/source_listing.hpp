#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "scan/pipeline/review.hpp"

namespace vulnlore::report {

/// One syntax-highlighted source line.
struct ListedLine {
  /// Bit n is set if the line is evidence for reason n. `fix_bit` is set if a security fix added
  /// the line.
  std::uint32_t evidence_bits = 0;
  /// The first character of a segment is its kind: k keyword, t type, s string, n number, c
  /// comment, p plain, m identifier mentioned in a reason.
  std::vector<std::string> segments;
};

constexpr std::uint32_t fix_bit = 1U << 16U;
constexpr std::uint32_t max_listed_lines = 3'000;

/// Returns up to `max_listed_lines` lines of `function`. `fixes` is keyed by line number in the
/// file.
std::vector<ListedLine> build_source_listing(
    const syntax::ParsedFile& source, const syntax::Function& function,
    const pipeline::Explanation& explanation,
    const std::map<std::uint32_t, history::SecurityFix>& fixes);

}  // namespace vulnlore::report
