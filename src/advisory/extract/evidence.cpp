#include "advisory/extract/evidence.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace vulnlore::extract {
namespace {

constexpr std::size_t context_bytes = 36;

bool starts_character(char byte) { return !is_continuation_byte(byte); }

std::string collapse_whitespace(std::string_view text) {
  std::string line;
  for (const char c : text) {
    const bool is_whitespace = trim_whitespace({&c, 1}).empty();
    if (!is_whitespace || !line.ends_with(' ')) line += is_whitespace ? ' ' : c;
  }
  return line;
}

/// Shortens `gap`, the text between two evidence spans, to the complete words at its ends.
std::string elide_middle(std::string_view gap, bool keeps_start, bool keeps_end) {
  auto text = collapse_whitespace(gap);
  const std::size_t head = keeps_start ? context_bytes : 0;
  const std::size_t tail = keeps_end ? context_bytes : 0;
  if (text.size() <= head + tail + context_bytes / 2) return text;
  const auto head_end = keeps_start ? text.rfind(' ', head) + 1 : 0;
  const auto tail_start =
      keeps_end ? std::min(text.find(' ', text.size() - tail), text.size()) : text.size();
  return text.substr(0, head_end) + "…" + text.substr(tail_start);
}

}  // namespace

std::vector<Span> collect_evidence(const ExtractedProduct& product) {
  std::vector<Span> spans;
  const auto add_span = [&](const ExtractedValue& value) {
    if (value) spans.push_back(value.bytes);
  };
  add_span(product.vendor);
  add_span(product.name);
  for (const auto& claim : product.claims) {
    for (const auto* bound : claim.get_bounds()) add_span(*bound);
    add_span(claim.alternative_end);
  }
  std::ranges::sort(spans, {}, &Span::begin);
  const auto overlaps = std::ranges::unique(spans, [](Span a, Span b) { return b.begin < a.end; });
  spans.erase(overlaps.begin(), overlaps.end());
  return spans;
}

std::vector<std::string> quote_evidence(std::string_view description,
                                        const std::vector<Span>& evidence) {
  std::vector<std::string> segments;
  std::size_t offset = 0;
  for (const auto span : evidence) {
    segments.push_back(
        elide_middle(description.substr(offset, span.begin - offset), !segments.empty(), true));
    segments.push_back(collapse_whitespace(description.substr(span.begin, span.end - span.begin)));
    offset = span.end;
  }
  segments.push_back(elide_middle(description.substr(offset), true, false));
  return segments;
}

Span convert_to_code_points(std::string_view description, Span bytes) {
  const auto count_code_points = [&](std::size_t end) -> std::size_t {
    return std::ranges::count_if(description.substr(0, end), starts_character);
  };
  return {count_code_points(bytes.begin), count_code_points(bytes.end)};
}

}  // namespace vulnlore::extract
