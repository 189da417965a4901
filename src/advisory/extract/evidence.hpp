#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "advisory/extract/extraction.hpp"

namespace vulnlore::extract {

/// Returns the sorted, disjoint byte spans that the values of `product` were extracted from.
std::vector<Span> collect_evidence(const ExtractedProduct& product);

/// Quotes `evidence` on one line, with a few words of context on each side. The returned segments
/// alternate between context and evidence, starting with context.
std::vector<std::string> quote_evidence(std::string_view description,
                                        const std::vector<Span>& evidence);

/// Converts the `bytes` span of `description` to Unicode code point offsets.
Span convert_to_code_points(std::string_view description, Span bytes);

}  // namespace vulnlore::extract
