#include "analysis/index/file_summary.hpp"

#include "source/syntax/fingerprint.hpp"

namespace vulnlore::index {
namespace {

using syntax::NodeCategory;

bool is_arithmetic(std::string_view symbol) {
  return symbol.find_first_of("+-*/%") == 0 ? symbol != "->"
                                            : symbol.starts_with("<<") || symbol.starts_with(">>");
}

void count_node(const syntax::Node& node, std::string_view text, SyntaxCounts& counts) {
  switch (node.category) {
    case NodeCategory::branch:
    case NodeCategory::conditional:
    case NodeCategory::case_label:
    case NodeCategory::handler:
      ++counts.branch_count;
      break;
    case NodeCategory::loop:
      ++counts.loop_count;
      break;
    case NodeCategory::subscript:
      ++counts.subscript_count;
      break;
    case NodeCategory::symbol:
      counts.arithmetic_count += is_arithmetic(text) ? 1 : 0;
      break;
    default:
      break;
  }
}

SyntaxCounts count_syntax_nodes(const syntax::ParsedFile& source,
                                const syntax::Function& function) {
  SyntaxCounts counts;
  for (const auto& node : source.get_nodes(function)) {
    count_node(node, source.get_text(node.bytes), counts);
    if (syntax::is_code(node.category)) ++counts.token_count;
  }
  return counts;
}

}  // namespace

void summarize_source(const syntax::ParsedFile& source, FileSummary& summary) {
  TermCollector collector(summary.vocabulary);
  summary.functions.reserve(source.functions.size());
  for (const auto& function : source.functions) {
    summary.functions.push_back(
        {.name = function.name,
         .scope = function.scope,
         .start_line = function.start_line,
         .end_line = function.end_line,
         .is_nested = function.is_nested,
         .is_handler = function.is_handler,
         .kind = function.kind,
         .signature = static_cast<std::uint32_t>(syntax::compute_signature(source, function)),
         .counts = count_syntax_nodes(source, function),
         .terms = collector.collect_function_terms(source, function)});
  }
}

}  // namespace vulnlore::index
