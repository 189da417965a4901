#include "source/syntax/pieces.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

#include "base/hash.hpp"
#include "source/syntax/scope_stack.hpp"

namespace vulnlore::syntax {
namespace {

/// `find_cut` returns a piece below this line count only if it has no other candidate.
constexpr std::uint32_t min_piece_lines = 10;

/// The code tokens that start on one line, or on the last line of a multi-line token.
struct CodeLine {
  /// The node indices from the outermost node at the line's first token through its last token.
  Range nodes;
  std::uint32_t start_line = 0;
  std::uint32_t end_line = 0;
  /// False if all tokens are punctuation or `end`.
  bool has_words = false;
};

/// The nodes between the outermost functions `previous` and `next`; null at the file's ends.
struct Gap {
  Range nodes;
  const Function* previous = nullptr;
  const Function* next = nullptr;
};

class PieceCutter {
 public:
  PieceCutter(const ParsedFile& source, UnitKind kind, std::span<const Range> imports)
      : source_(source), kind_(kind), imports_(imports) {}

  /// Appends the pieces of `gap` to `pieces_`. Gaps must be passed in source order.
  void cut_gap(const Gap& gap) {
    const auto all_lines = group_lines(gap);
    auto lines = std::span(all_lines);
    if (!lines.empty() && gap.next != nullptr && lines.back().end_line == gap.next->start_line &&
        !has_own_effect(lines.back())) {
      lines = lines.first(lines.size() - 1);
    }
    if (!lines.empty() && gap.previous != nullptr &&
        lines.front().start_line == gap.previous->end_line && !has_own_effect(lines.front())) {
      lines = lines.subspan(1);
    }
    while (!lines.empty() && !lines.front().has_words) lines = lines.subspan(1);
    while (!lines.empty()) {
      const auto line_count = find_cut(lines);
      add_piece(lines.front(), lines[line_count - 1]);
      lines = lines.subspan(line_count);
    }
  }

  std::vector<Function> take_pieces() { return std::move(pieces_); }

 private:
  [[nodiscard]] std::string_view get_text(std::uint32_t index) const {
    return source_.get_text(source_.nodes[index].bytes);
  }

  bool is_in_import(std::uint32_t offset) {
    while (!imports_.empty() && imports_.front().end <= offset) imports_ = imports_.subspan(1);
    return !imports_.empty() && imports_.front().begin <= offset;
  }

  /// The line of the byte at `offset`. Offsets mostly increase, so the search resumes at `line_`.
  std::uint32_t find_line(std::uint32_t offset) {
    const auto& starts = source_.line_offsets;
    if (offset < starts[line_ - 1] || (line_ < starts.size() && starts[line_] <= offset)) {
      line_ = source_.get_line_number(offset);
    }
    return line_;
  }

  std::vector<CodeLine> group_lines(const Gap& gap) {
    std::vector<CodeLine> lines;
    const auto& nodes = source_.nodes;
    for (auto index = gap.nodes.begin; index < gap.nodes.end; ++index) {
      const auto& node = nodes[index];
      // The annotations of the next function precede its nodes.
      if (gap.next != nullptr && node.bytes.begin >= gap.next->bytes.begin) break;
      if (!is_code(node.category) || is_in_import(node.bytes.begin)) continue;
      // Skips the newline token that terminates a Go statement.
      if (get_text(index) == "\n") continue;
      const auto line = find_line(node.bytes.begin);
      if (lines.empty() || lines.back().end_line < line) {
        auto first = index;
        while (first > gap.nodes.begin && nodes[first - 1].bytes.begin == node.bytes.begin) --first;
        lines.push_back({.nodes = {first, index}, .start_line = line});
      }
      lines.back().nodes.end = index + 1;
      lines.back().end_line = find_line(std::max(node.bytes.begin + 1, node.bytes.end) - 1);
      lines.back().has_words |= node.category != NodeCategory::symbol && get_text(index) != "end";
    }
    return lines;
  }

  /// True if `line`, which is shared with a function, has a complete statement, a call or an
  /// argument, such as a middleware. False for `const name =` and `app.get('/path',`.
  [[nodiscard]] bool has_own_effect(const CodeLine& line) const {
    const auto end = source_.nodes[line.nodes.end - 1].bytes.end;
    for (auto index = line.nodes.begin; index < line.nodes.end; ++index) {
      const auto& node = source_.nodes[index];
      const bool is_complete = node.bytes.end <= end;
      if (is_complete && (is_statement(node.category) || node.category == NodeCategory::call)) {
        return true;
      }
      if (index == line.nodes.begin || node.category != NodeCategory::symbol) continue;
      const auto previous = source_.nodes[index - 1].category;
      if (get_text(index) == "," && is_identifier(previous)) return true;
      // C declarations outside functions have no statement nodes.
      if (get_text(index) == ";" && node.kind == 0 && previous != NodeCategory::symbol) return true;
    }
    return false;
  }

  /// The number of `lines` in the next piece. The cut precedes the least nested line. Ties are
  /// broken by content, not by position, so that an edit rarely moves the cuts after it.
  [[nodiscard]] std::size_t find_cut(std::span<const CodeLine> lines) const {
    const auto start_line = lines.front().start_line;
    if (lines.back().end_line - start_line < max_piece_lines) return lines.size();
    const auto get_cost = [&](std::size_t index) {
      const auto& line = lines[index];
      const auto& first = source_.nodes[line.nodes.begin];
      const Range bytes{first.bytes.begin, source_.nodes[line.nodes.end - 1].bytes.end};
      const bool is_early = line.start_line - start_line < min_piece_lines;
      const bool is_adjacent = line.start_line == lines[index - 1].end_line + 1;
      return std::tuple(is_early, first.depth, is_adjacent, hash_bytes(source_.get_text(bytes)));
    };
    std::size_t cut = 0;
    for (std::size_t index = 1; index < lines.size(); ++index) {
      if (cut > 0 && lines[index - 1].end_line - start_line >= max_piece_lines) break;
      if (lines[index].has_words && (cut == 0 || get_cost(index) <= get_cost(cut))) cut = index;
    }
    return cut == 0 ? lines.size() : cut;
  }

  void add_piece(const CodeLine& first, const CodeLine& last) {
    const auto& nodes = source_.nodes;
    pieces_.push_back(
        {.name = std::string(kind_ == UnitKind::top_level ? top_level_name : template_name),
         .bytes = {nodes[first.nodes.begin].bytes.begin, nodes[last.nodes.end - 1].bytes.end},
         .nodes = {first.nodes.begin, last.nodes.end},
         .start_line = first.start_line,
         .end_line = last.end_line,
         .kind = kind_});
  }

  const ParsedFile& source_;
  UnitKind kind_;
  std::span<const Range> imports_;
  std::uint32_t line_ = 1;
  std::vector<Function> pieces_;
};

void insert_pieces(ParsedFile& source, std::vector<Function> pieces) {
  auto& units = source.functions;
  const auto old_count = std::ssize(units);
  std::ranges::move(pieces, std::back_inserter(units));
  std::ranges::inplace_merge(units, units.begin() + old_count, {},
                             [](const Function& unit) { return unit.bytes.begin; });
}

}  // namespace

void add_top_level_units(ParsedFile& source, const TopLevelFacts& facts) {
  PieceCutter cutter(source, UnitKind::top_level, facts.imports);
  auto boundary = facts.boundaries.begin();
  const auto cut_between_boundaries = [&](Gap gap) {
    for (auto index = gap.nodes.begin; index < gap.nodes.end && boundary != facts.boundaries.end();
         ++index) {
      if (source.nodes[index].bytes.begin < *boundary) continue;
      boundary =
          std::upper_bound(boundary, facts.boundaries.end(), source.nodes[index].bytes.begin);
      cutter.cut_gap(
          {.nodes = {std::exchange(gap.nodes.begin, index), index}, .previous = gap.previous});
    }
    cutter.cut_gap(gap);
  };
  Gap gap;
  for (const auto& function : source.functions) {
    if (function.is_nested) continue;
    gap.nodes.end = function.nodes.begin;
    gap.next = &function;
    cut_between_boundaries(gap);
    gap = {.nodes = {function.nodes.end, 0}, .previous = &function};
  }
  gap.nodes.end = source.nodes.size();
  cut_between_boundaries(gap);

  auto pieces = cutter.take_pieces();
  ScopeStack scopes;
  auto container = facts.containers.begin();
  for (auto& piece : pieces) {
    for (; container != facts.containers.end() && container->bytes.begin <= piece.bytes.begin;
         ++container) {
      scopes.push_scope(container->name, container->bytes);
    }
    piece.scope = scopes.get_scope_at(piece.bytes.begin);
  }
  insert_pieces(source, std::move(pieces));
}

void add_template_units(ParsedFile& source, std::span<const Range> node_ranges) {
  PieceCutter cutter(source, UnitKind::template_block, {});
  for (const auto nodes : node_ranges) cutter.cut_gap({.nodes = nodes});
  insert_pieces(source, cutter.take_pieces());
}

}  // namespace vulnlore::syntax
