#include "source/syntax/parse.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "source/syntax/c_outline.hpp"
#include "source/syntax/component.hpp"
#include "source/syntax/java_pruning.hpp"
#include "source/syntax/template_lexer.hpp"
#include "source/syntax/tree_outline.hpp"

namespace vulnlore::syntax {
namespace {

using TextCounts = std::unordered_map<std::string_view, int>;

bool is_java(const Language& language) { return language.id == "java"; }

ParsedFile make_parsed_file(std::string text, const Language& language) {
  ParsedFile source{.text = std::move(text), .language = &language, .line_offsets = {0}};
  for (auto end = source.text.find('\n'); end != std::string_view::npos;
       end = source.text.find('\n', end + 1)) {
    source.line_offsets.push_back(end + 1);
  }
  return source;
}

void finish_functions(Outline& outline, ParsedFile& source) {
  outline.finish_reading();
  for (auto& function : source.functions) {
    function.start_line = source.get_line_number(function.bytes.begin);
    function.end_line = source.get_line_number(function.bytes.end - 1);
  }
}

void read_markup(ParsedFile& source, std::span<const Range> markup, const TemplateSyntax& syntax) {
  std::vector<Range> node_ranges;
  for (const auto bytes : markup) {
    const auto first_node = static_cast<std::uint32_t>(source.nodes.size());
    tokenize_template(source, bytes, syntax);
    node_ranges.push_back({first_node, static_cast<std::uint32_t>(source.nodes.size())});
  }
  add_template_units(source, node_ranges);
}

/// `language` is the file's language; for Vue and Svelte, `source.language` is the script's.
void read_all_units(Outline& outline, ParsedFile& source, const Language& language) {
  auto facts = outline.read_file();
  finish_functions(outline, source);
  if (language.markup == nullptr) return add_top_level_units(source, facts);

  auto markup = split_component(source.text).markup;
  for (const auto bytes : markup) facts.boundaries.push_back(bytes.begin);
  add_top_level_units(source, facts);
  // Drops markup inside a unit, which occurs if a script has an unterminated function or token.
  std::erase_if(markup, [&, unit = source.functions.begin()](Range bytes) mutable {
    while (unit != source.functions.end() && unit->bytes.end <= bytes.begin) ++unit;
    return unit != source.functions.end() && unit->bytes.begin < bytes.end;
  });
  read_markup(source, markup, *language.markup);
}

/// Reads the functions of `outline` whose text does not occur identically in `other`.
void read_changed_functions(Outline& outline, ParsedFile& source, const Outline& other,
                            const ParsedFile& other_source) {
  TextCounts text_counts;
  for (const auto extent : other.get_extents()) ++text_counts[other_source.get_text(extent)];
  for (std::size_t i = 0; i < outline.get_extents().size(); ++i) {
    if (text_counts[source.get_text(outline.get_extents()[i])]-- <= 0) outline.read_function(i);
  }
  finish_functions(outline, source);
}

/// Removes the outermost units whose text is identical in both versions, with their nested units.
void erase_unchanged_units(ParsedChange& change) {
  const auto count_texts = [](const ParsedFile& source) {
    TextCounts text_counts;
    for (const auto& unit : source.functions) {
      if (!unit.is_nested) ++text_counts[source.get_text(unit.bytes)];
    }
    return text_counts;
  };
  const auto erase_units = [](ParsedFile& source, TextCounts& other_counts) {
    std::vector<Function> changed;
    bool is_changed = false;
    for (auto& unit : source.functions) {
      if (!unit.is_nested) is_changed = other_counts[source.get_text(unit.bytes)]-- <= 0;
      if (is_changed) changed.push_back(std::move(unit));
    }
    source.functions = std::move(changed);
  };
  auto before_counts = count_texts(change.before);
  auto after_counts = count_texts(change.after);
  erase_units(change.before, after_counts);
  erase_units(change.after, before_counts);
}

/// Concatenates the trimmed text between the functions of `outline`, after any Java imports.
std::string get_top_level_text(const Outline& outline, const ParsedFile& source) {
  std::string text;
  std::uint32_t begin = is_java(*source.language) ? find_preamble_end(source.text) : 0;
  for (const auto extent : outline.get_extents()) {
    if (begin < extent.begin) text += trim_whitespace(source.get_text({begin, extent.begin}));
    begin = extent.end;
  }
  return text.append(trim_whitespace(std::string_view(source.text).substr(begin)));
}

/// The two versions of a file, with their functions located but not yet read.
class ChangeReader {
 public:
  ChangeReader(std::string before, std::string after, const Language& language,
               std::span<const Hunk> hunks)
      : language_(language),
        change_{make_parsed_file(std::move(before), language),
                make_parsed_file(std::move(after), language)} {
    if (language.has_preprocessor) {
      before_ = std::make_unique<COutline>(change_.before);
      after_ = std::make_unique<COutline>(change_.after);
    } else {
      auto previous = std::make_unique<TreeOutline>(change_.before);
      after_ = std::make_unique<TreeOutline>(change_.after, *previous, hunks);
      before_ = std::move(previous);
    }
  }

  [[nodiscard]] bool changes_top_level() const {
    return get_top_level_text(*before_, change_.before) !=
           get_top_level_text(*after_, change_.after);
  }

  ParsedChange read_functions() {
    read_changed_functions(*before_, change_.before, *after_, change_.after);
    read_changed_functions(*after_, change_.after, *before_, change_.before);
    return std::move(change_);
  }

  ParsedChange read_units() {
    read_all_units(*before_, change_.before, language_);
    read_all_units(*after_, change_.after, language_);
    erase_unchanged_units(change_);
    return std::move(change_);
  }

 private:
  const Language& language_;
  ParsedChange change_;
  std::unique_ptr<Outline> before_;
  std::unique_ptr<Outline> after_;
};

/// Parses Java without unchanged members. Returns nullopt if a full parse is required.
std::optional<ParsedChange> parse_pruned_change(std::string_view before, std::string_view after,
                                                const Language& language,
                                                std::span<const Hunk> hunks, Units units) {
  const auto [old_version, new_version] = prune_unchanged_members(before, after, hunks);
  ChangeReader reader(old_version.text, new_version.text, language, hunks);
  if (units == Units::all && reader.changes_top_level()) return std::nullopt;
  auto change = reader.read_functions();
  if (!old_version.is_consistent_with(change.before) ||
      !new_version.is_consistent_with(change.after)) {
    return std::nullopt;
  }
  return change;
}

ParsedFile parse_file(std::string text, const Language& language, Units units, SyntaxTree* tree) {
  auto source = make_parsed_file(std::move(text), language);
  const auto read_outline = [&](Outline&& outline) {
    if (tree != nullptr) outline.record_syntax_tree(*tree);
    if (units == Units::all) return read_all_units(outline, source, language);
    for (std::size_t i = 0; i < outline.get_extents().size(); ++i) outline.read_function(i);
    finish_functions(outline, source);
  };
  if (language.grammar == nullptr) {
    const Range markup{0, static_cast<std::uint32_t>(source.text.size())};
    if (units == Units::all) read_markup(source, {&markup, 1}, *language.markup);
  } else if (language.has_preprocessor) {
    read_outline(COutline(source));
  } else {
    const bool skips_imports = is_java(language) && units == Units::functions && tree == nullptr;
    read_outline(TreeOutline(source, skips_imports ? find_preamble_end(source.text) : 0));
  }
  return source;
}

}  // namespace

ParsedFile parse_source(std::string text, const Language& language, Units units) {
  return parse_file(std::move(text), language, units, nullptr);
}

ParsedFile parse_source_with_tree(std::string text, const Language& language, SyntaxTree& tree) {
  return parse_file(std::move(text), language,
                    language.markup != nullptr ? Units::all : Units::functions, &tree);
}

ParsedChange parse_change(std::string before, std::string after, const Language& language,
                          std::span<const Hunk> hunks, Units units) {
  if (language.grammar == nullptr) {
    ParsedChange change{parse_source(std::move(before), language, units),
                        parse_source(std::move(after), language, units)};
    erase_unchanged_units(change);
    return change;
  }
  if (is_java(language)) {
    if (auto change = parse_pruned_change(before, after, language, hunks, units)) {
      return std::move(*change);
    }
  }
  ChangeReader reader(std::move(before), std::move(after), language, hunks);
  return units == Units::all && reader.changes_top_level() ? reader.read_units()
                                                           : reader.read_functions();
}

}  // namespace vulnlore::syntax
