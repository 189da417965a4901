#include "source/syntax/grammar.hpp"

#include <algorithm>
#include <mutex>
#include <optional>

#include "base/text.hpp"
#include "source/syntax/limits.hpp"

namespace vulnlore::syntax {
namespace {

/// The step limit for an input of `bytes`, since error recovery in tree-sitter can take quadratic
/// time. It reports progress every 100 steps, and real code needs under 2 steps per byte. Unlike a
/// timeout, a step limit is deterministic.
std::size_t get_max_progress_reports(std::size_t bytes) { return 1'000 + bytes / 5; }

}  // namespace

std::vector<TSNode> list_children(TSNode node) {
  std::vector<TSNode> children;
  TreeCursor cursor(node);
  for (bool has_child = cursor.goto_first_child(); has_child; has_child = cursor.skip_subtree()) {
    children.push_back(cursor.get_node());
  }
  return children;
}

bool TreeCursor::goto_first_child() {
  if (!ts_tree_cursor_goto_first_child(&cursor_)) return false;
  if (++depth_ > max_tree_depth) throw FileSkipped::make_depth_error();
  return true;
}

bool TreeCursor::skip_subtree() {
  for (; depth_ > 0; --depth_) {
    if (ts_tree_cursor_goto_next_sibling(&cursor_)) return true;
    ts_tree_cursor_goto_parent(&cursor_);
  }
  return false;
}

const Grammar& Grammar::get_instance(const Language& language) {
  struct Slot {
    std::once_flag initialized;
    std::optional<Grammar> grammar;
  };
  static std::vector<Slot> slots(get_languages().size());
  auto& [initialized, grammar] = slots[&language - get_languages().data()];
  std::call_once(initialized, [&] { grammar = Grammar(language); });
  return *grammar;
}

Grammar::Grammar(const Language& language)
    : unpacked_(*language.grammar()),
      categories_(ts_language_symbol_count(language_)),
      child_rules_(categories_.size()),
      has_block_callbacks_(language.has_block_callbacks) {
  for (std::size_t kind = 0; kind < categories_.size(); ++kind) {
    const bool is_alphabetic = is_letter(*ts_language_symbol_name(language_, kind));
    leaf_categories_.push_back(is_alphabetic ? NodeCategory::keyword : NodeCategory::symbol);
  }
  for (const auto& rule : language.rules) {
    for (const auto entry : split_text(rule.kinds, ' ')) add_rule(rule.category, entry);
  }
  for (const auto name : split_text(language.import_kinds, ' ')) {
    if (!name.empty()) import_kinds_.push_back(find_kind(name));
  }
}

TSSymbol Grammar::find_kind(std::string_view name) const {
  return ts_language_symbol_for_name(language_, name.data(), name.size(), /*is_named=*/true);
}

void Grammar::add_rule(NodeCategory category, std::string_view entry) {
  const auto separator = entry.find_first_of(".>");
  const auto kind = find_kind(entry.substr(0, separator));
  if (kind == 0) return;
  used_categories_.set(static_cast<std::size_t>(category));
  if (separator == std::string_view::npos) {
    categories_[kind] = category;
    return;
  }
  const auto child = entry.substr(separator + 1);
  if (entry[separator] == '>') {
    child_rules_[kind].push_back({.category = category, .kind = find_kind(child)});
  } else {
    const auto field = ts_language_field_id_for_name(language_, child.data(), child.size());
    if (field != 0 || child == "*")
      child_rules_[kind].push_back({.category = category, .field = field});
  }
}

Tree Grammar::parse_text(std::string_view text, std::span<const Range> ranges,
                         const TSTree* old_tree) const {
  thread_local const Handle<TSParser, ts_parser_delete> parser(ts_parser_new());
  if (!ts_parser_set_language(parser.get(), language_)) {
    throw Error("the tree-sitter library of this build does not support the grammar's ABI version");
  }
  std::vector<TSRange> included;
  std::size_t bytes = ranges.empty() ? text.size() : 0;
  for (const auto range : ranges) {
    included.push_back({.start_byte = range.begin, .end_byte = range.end});
    bytes += range.size();
  }
  ts_parser_set_included_ranges(parser.get(), included.data(), included.size());

  const auto read_chunk = [](void* payload, std::uint32_t offset, TSPoint, std::uint32_t* count) {
    const auto input = *static_cast<std::string_view*>(payload);
    const auto rest = input.substr(std::min<std::size_t>(offset, input.size()));
    *count = rest.size();
    return rest.data();
  };
  auto remaining_reports = get_max_progress_reports(bytes);
  const auto should_cancel = [](TSParseState* state) {
    return --*static_cast<std::size_t*>(state->payload) == 0;
  };
  Tree tree(ts_parser_parse_with_options(
      parser.get(), old_tree,
      {.payload = &text, .read = read_chunk, .encoding = TSInputEncodingUTF8},
      {.payload = &remaining_reports, .progress_callback = should_cancel}));
  if (!tree) throw FileSkipped("too many syntax errors");
  return tree;
}

NodeCategory Grammar::get_child_category(TSSymbol parent, TSSymbol kind,
                                         const TreeCursor& cursor) const {
  const auto category = get_category(kind);
  if (parent >= child_rules_.size()) return category;
  for (const auto& rule : child_rules_[parent]) {
    const bool kind_matches = rule.kind == 0 ? category == NodeCategory::name : rule.kind == kind;
    if (kind_matches && (rule.field == 0 || rule.field == cursor.get_field())) return rule.category;
  }
  return category;
}

std::vector<Definition> Grammar::flatten_tree(TSNode root, const FlattenOptions& options,
                                              std::vector<Node>& nodes) const {
  std::vector<Definition> definitions;
  struct Ancestor {
    TSSymbol kind;
    std::uint32_t index;
  };
  std::vector<Ancestor> ancestors = {{0, static_cast<std::uint32_t>(nodes.size())}};
  TreeCursor cursor(root);
  while (true) {
    const auto node = cursor.get_node();
    const auto kind = ts_node_symbol(node);
    const auto depth = cursor.get_depth();
    const auto node_depth = static_cast<std::uint16_t>(options.depth + depth);
    if (options.visit_node && options.visit_node(node, node_depth)) {
      if (!cursor.skip_subtree()) return definitions;
      continue;
    }
    const auto bytes = get_node_bytes(node);
    const auto index = static_cast<std::uint32_t>(nodes.size());
    auto category = get_child_category(ancestors[depth].kind, kind, cursor);
    const bool may_define =
        (category >= NodeCategory::function && category <= NodeCategory::container) ||
        (category == NodeCategory::call && has_block_callbacks_);
    if (may_define && !bytes.empty()) {
      definitions.push_back({node, index, ancestors[depth].index});
    }

    const bool has_children = !is_token(category) && cursor.goto_first_child();
    if (!has_children && !is_token(category)) {
      category = kind < leaf_categories_.size() ? leaf_categories_[kind] : NodeCategory::symbol;
    }
    // Zero-length nodes are inserted by error recovery.
    if (!bytes.empty()) {
      nodes.push_back({{bytes.begin + options.byte_offset, bytes.end + options.byte_offset},
                       kind,
                       node_depth,
                       category});
    }
    if (has_children) {
      ancestors.resize(depth + 1);
      ancestors.push_back({kind, index});
    } else if (!cursor.skip_subtree()) {
      return definitions;
    }
  }
}

}  // namespace vulnlore::syntax
