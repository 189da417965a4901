#include "app/report/source_listing.hpp"

#include <algorithm>
#include <utility>

#include "base/words.hpp"

namespace vulnlore::report {
namespace {

using syntax::NodeCategory;

char get_highlight_kind(NodeCategory category) {
  switch (category) {
    case NodeCategory::keyword:
      return 'k';
    case NodeCategory::type_name:
      return 't';
    case NodeCategory::string:
    case NodeCategory::quote:
      return 's';
    case NodeCategory::number:
      return 'n';
    case NodeCategory::docstring:
    case NodeCategory::comment:
      return 'c';
    default:
      return 'p';
  }
}

bool contains_any_term(std::string_view text, std::span<const std::string> terms) {
  return std::ranges::any_of(terms, [&](const std::string& term) {
    const auto lowercase_term = to_lower(term);
    bool found = to_lower(text) == lowercase_term;
    for_each_word(text, [&](std::string_view word) { found |= to_lower(word) == lowercase_term; });
    return found;
  });
}

bool is_evidence_for(const ranker::Reason& reason, NodeCategory category, std::string_view text) {
  static const WordSet arithmetic("+ - / % << >> += -= *= <<= >>=");
  if (reason.topic == "size")
    return category == NodeCategory::branch || category == NodeCategory::loop;
  if (reason.topic == "arithmetic") {
    return category == NodeCategory::subscript ||
           (category == NodeCategory::symbol && arithmetic.contains(text));
  }
  return syntax::is_token(category) && contains_any_term(text, reason.terms);
}

void append_segment(char kind, std::string_view text, std::vector<ListedLine>& lines) {
  for (bool is_first = true; auto part : split_text(text, '\n')) {
    if (!std::exchange(is_first, false)) lines.emplace_back();
    if (part.ends_with('\r')) part.remove_suffix(1);
    if (part.empty()) continue;
    auto& segments = lines.back().segments;
    if (segments.empty() || segments.back().front() != kind) segments.emplace_back(1, kind);
    segments.back() += part;
  }
}

}  // namespace

std::vector<ListedLine> build_source_listing(
    const syntax::ParsedFile& source, const syntax::Function& function,
    const pipeline::Explanation& explanation,
    const std::map<std::uint32_t, history::SecurityFix>& fixes) {
  std::vector<ListedLine> lines(1);
  const auto& reasons = explanation.reasons;
  std::map<std::uint32_t, std::uint32_t> evidence_bits;
  for (const auto line : explanation.lines) evidence_bits[line] = 1;
  std::uint32_t written_offset = function.bytes.end - source.get_indented_text(function).size();
  for (const auto& node : source.get_nodes(function)) {
    const auto text = source.get_text(node.bytes);
    auto kind = get_highlight_kind(node.category);
    for (std::size_t i = 0; i < reasons.size(); ++i) {
      if (!is_evidence_for(reasons[i], node.category, text)) continue;
      evidence_bits[source.get_line_number(node.bytes.begin)] |= 1U << i;
      if (syntax::is_identifier(node.category)) kind = 'm';
    }
    if (!syntax::is_token(node.category) || node.bytes.begin < written_offset ||
        !function.bytes.contains(node.bytes)) {
      continue;
    }
    append_segment('p', source.get_text({written_offset, node.bytes.begin}), lines);
    append_segment(kind, text, lines);
    written_offset = node.bytes.end;
  }
  append_segment('p', source.get_text({written_offset, function.bytes.end}), lines);

  lines.resize(std::min<std::size_t>(lines.size(), max_listed_lines));
  for (auto line_number = function.start_line; auto& line : lines) {
    line.evidence_bits = evidence_bits[line_number] | (fixes.contains(line_number) ? fix_bit : 0);
    ++line_number;
  }
  return lines;
}

}  // namespace vulnlore::report
