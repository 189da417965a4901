#include "analysis/ir/template_lowering.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/ir/text_expression.hpp"
#include "base/text.hpp"

namespace vulnlore::ir {
namespace {

class TemplateLowerer {
 public:
  explicit TemplateLowerer(Builder& builder) : builder_(builder) {}

  void lower_output(std::string_view text) {
    builder_.add_value({.opcode = Opcode::call,
                        .is_direct = true,
                        .name = builder_.intern_string(raw_output_name)},
                       {0, lower_expression(text)});
  }

  void lower_statement(std::string_view text) {
    constexpr auto npos = std::string_view::npos;
    text = trim_whitespace(text.substr(std::min(text.find_first_not_of("-~ \t\n"), text.size())));
    if (const auto in = text.find(" in "); in != npos && text.starts_with("for")) {
      bind_element(text.substr(0, in), text.substr(in + 4));
    } else if (const auto as = text.find(" as "); as != npos && text.contains("each")) {
      bind_element(text.substr(as), text.substr(text.find_first_of("( ") + 1, as));
    } else if (const auto each = text.find(".each"); each != npos && text.contains('|')) {
      bind_element(text.substr(0, text.rfind('|')), text.substr(0, each));
    } else if (const auto equals = text.find(" = "); equals != npos) {
      bind_variable(text.substr(0, equals), lower_expression(text.substr(equals + 3)));
    }
  }

 private:
  ValueId lower_expression(std::string_view text) {
    return builder_.merge_values(lower_text_expressions(builder_, text, [&](std::string_view name) {
      const auto value = builder_.find_variable(name);
      return value != 0 ? value : builder_.add_global(name);
    }));
  }

  void bind_element(std::string_view target, std::string_view iterable) {
    bind_variable(target, builder_.add_value(
                              {.opcode = Opcode::element},
                              {lower_expression(iterable.substr(0, iterable.find(" as "))), 0}));
  }

  /// Binds the last name in `target`.
  void bind_variable(std::string_view target, ValueId value) {
    target = target.substr(0, target.find_last_not_of(") ") + 1);
    const auto name = target.substr(target.find_last_of(" \t\n(|,") + 1);
    if (name.empty()) return;
    builder_.bind_variable(
        name, builder_.add_value({.opcode = Opcode::variable, .name = builder_.intern_string(name)},
                                 {value}));
  }

  Builder& builder_;
};

}  // namespace

void lower_template(const syntax::ParsedFile& source, Builder& builder) {
  using syntax::NodeCategory;
  TemplateLowerer lowerer(builder);
  const auto& nodes = source.nodes;
  for (std::size_t index = 0; index + 1 < nodes.size(); ++index) {
    const auto& node = nodes[index];
    const bool is_output = node.category == NodeCategory::raw_output;
    if (node.kind != 0 || !node.bytes.contains(nodes[index + 1].bytes) ||
        (!is_output && node.category != NodeCategory::other))
      continue;
    // The first child is the opening delimiter, and a last child of the same category closes it.
    auto last = index + 1;
    while (last + 1 < nodes.size() && node.bytes.contains(nodes[last + 1].bytes)) ++last;
    const bool is_closed = last > index + 1 && nodes[last].category == NodeCategory::keyword;
    const auto content = source.get_text(
        {nodes[index + 1].bytes.end, is_closed ? nodes[last].bytes.begin : node.bytes.end});
    builder.line = source.get_line_number(node.bytes.begin);
    if (is_output) {
      lowerer.lower_output(content);
    } else {
      for (const auto statement : split_text(content, ';')) lowerer.lower_statement(statement);
    }
    index = last;
  }
}

}  // namespace vulnlore::ir
