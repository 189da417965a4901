#include "analysis/metrics/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/metrics/essential_complexity.hpp"
#include "base/words.hpp"

namespace vulnlore::metrics {
namespace {

using enum Metric;
using Index = syntax::FunctionTree::Index;

/// Records the kinds of tokens on each line of a function.
class LineClassifier {
 public:
  enum Kind : std::uint8_t { code = 1, comment = 2, declarative = 4, executable = 8 };

  LineClassifier(const syntax::ParsedFile& source, const syntax::Function& function)
      : source_(source),
        first_line_(function.start_line),
        kinds_(function.end_line - function.start_line + 1) {
    for (const auto& node : source.get_nodes(function)) {
      // The Python rules categorize a line-continuation backslash as a comment.
      if (syntax::is_token(node.category) &&
          (syntax::is_code(node.category) || source.text[node.bytes.begin] != '\\')) {
        mark_lines(node.bytes, syntax::is_code(node.category) ? code : comment);
      }
    }
  }

  void mark_lines(syntax::Range bytes, Kind kind) {
    const auto& starts = source_.line_offsets;
    // Tokens arrive in source order, so the search resumes at `line_index_`.
    if (bytes.begin < starts[first_line_ + line_index_ - 1])
      line_index_ = source_.get_line_number(bytes.begin) - first_line_;
    while (line_index_ + 1 < kinds_.size() && starts[first_line_ + line_index_] <= bytes.begin)
      ++line_index_;
    for (auto line = line_index_;
         line < kinds_.size() && starts[first_line_ + line - 1] < bytes.end; ++line) {
      kinds_[line] |= kind;
    }
  }

  [[nodiscard]] double get_line_count() const { return kinds_.size(); }
  [[nodiscard]] double count_lines(unsigned kinds) const {
    return std::ranges::count_if(kinds_,
                                 [&](unsigned line_kinds) { return (line_kinds & kinds) != 0; });
  }

 private:
  const syntax::ParsedFile& source_;
  std::size_t first_line_;
  std::vector<std::uint8_t> kinds_;
  std::size_t line_index_ = 0;
};

/// Counts statements, and marks each token's line with the kind of its innermost enclosing
/// statement.
void count_statements(const syntax::FunctionTree& syntax, bool has_header,
                      LineClassifier& classifier, Metrics& metrics) {
  std::vector<std::pair<Index, LineClassifier::Kind>> enclosing;
  Index body = 0;
  if (has_header) {
    while (body < syntax.size() && syntax.get_category(body) != syntax::NodeCategory::block) ++body;
    ++metrics[declarations];
  }
  for (auto node = body; node < syntax.size(); ++node) {
    while (!enclosing.empty() && enclosing.back().first <= node) enclosing.pop_back();
    const auto category = syntax.get_category(node);
    if (category == syntax::NodeCategory::declaration || syntax.is_executable(node)) {
      const bool is_declaration = category == syntax::NodeCategory::declaration;
      ++metrics[is_declaration ? declarations : executable_statements];
      enclosing.emplace_back(syntax.get_subtree_end(node), is_declaration
                                                               ? LineClassifier::declarative
                                                               : LineClassifier::executable);
    } else if (syntax::is_code(category) && !enclosing.empty() && syntax.get_token(node) != "{" &&
               syntax.get_token(node) != "}") {
      classifier.mark_lines(syntax.get_bytes(node), enclosing.back().second);
    }
  }
}

/// Marks the header's lines as declarative. Returns the byte offset of the body.
std::uint32_t mark_header(const syntax::ParsedFile& source, const syntax::Function& function,
                          LineClassifier& classifier) {
  for (const auto& node : source.get_nodes(function)) {
    if (node.category == syntax::NodeCategory::block) return node.bytes.begin;
    if (syntax::is_code(node.category))
      classifier.mark_lines(node.bytes, LineClassifier::declarative);
  }
  return function.bytes.end;
}

Metrics count_decisions(const syntax::FunctionTree& syntax) {
  double decision_count = 1;
  double case_count = 0;
  double selection_count = 0;
  double logical_operator_count = 0;
  for (Index node = 0; node < syntax.size(); ++node) {
    using enum syntax::NodeCategory;
    const auto category = syntax.get_category(node);
    if (category == branch || category == conditional || category == loop || category == handler)
      ++decision_count;
    if (category == case_label && !syntax.is_default(node)) ++case_count;
    if (category == selection) ++selection_count;
    // An `&&` that is the first child of its parent is an rvalue reference declarator.
    if ((category == symbol || category == keyword) && !syntax.is_first_child(node)) {
      const auto word = syntax.get_token(node);
      if (word == "&&" || word == "||" || word == "and" || word == "or") ++logical_operator_count;
    }
  }
  Metrics metrics;
  metrics[cyclomatic] = decision_count + case_count;
  metrics[modified_cyclomatic] = decision_count + selection_count;
  metrics[strict_cyclomatic] = decision_count + case_count + logical_operator_count;
  return metrics;
}

Metrics compute_control_metrics(const syntax::FunctionTree& syntax) {
  constexpr double max_path_count = 999'999'999;
  auto metrics = count_decisions(syntax);
  const auto graph = cfg::build_flow_graph(syntax);
  const auto unstructured = find_unstructured_edges(graph);
  metrics[essential] = compute_cyclomatic_complexity(unstructured);
  metrics[nesting] = graph.max_nesting;
  metrics[paths] = std::clamp(graph.path_count, 1.0, max_path_count);
  metrics[log_paths] = std::floor(std::log10(std::max(graph.path_count, 1.0)));
  metrics[knots] = count_crossings(graph.edges);
  metrics[min_essential_knots] = count_crossings(unstructured);
  metrics[max_essential_knots] =
      metrics[min_essential_knots] + count_shared_endpoints(unstructured);
  return metrics;
}

bool has_return_value(const syntax::FunctionTree& syntax) {
  for (Index node = 0; node < syntax.size(); ++node) {
    if (syntax.get_category(node) == syntax::NodeCategory::exit &&
        syntax.get_token(node) == "return" && syntax.get_subtree_end(node) > node + 2 &&
        syntax.get_token(node + 2) != ";") {
      return true;
    }
  }
  return false;
}

/// There is no symbol table, so reads, writes and calls are inferred from the adjacent tokens.
void count_inputs_and_outputs(const syntax::ParsedFile& source, const syntax::Function& function,
                              const syntax::FunctionTree& syntax, std::uint32_t body,
                              Metrics& metrics) {
  static const WordSet assignment_operators("= += -= *= /= %= &= |= ^= <<= >>= >>>= //= **= ++ --");
  std::set<std::string_view> locals;
  for (const auto& node : source.get_nodes(function)) {
    if (node.category != syntax::NodeCategory::local) continue;
    locals.insert(source.get_text(node.bytes));
    if (function.parameter_bytes.contains(node.bytes)) ++metrics[inputs];
  }
  std::set<std::string_view> read_names;
  std::set<std::string_view> written_names;
  std::set<std::string_view> called_names;
  std::string_view last_word;
  for (Index node = 0; node < syntax.size(); ++node) {
    const auto category = syntax.get_category(node);
    if (!syntax::is_code(category) || syntax.get_bytes(node).begin < body) continue;
    const auto word = syntax.get_token(node);
    const auto previous = std::exchange(last_word, word);
    if (!syntax::is_identifier(category)) continue;
    const auto next = syntax.get_token(node + 1);
    const bool is_field =
        category == syntax::NodeCategory::member && (previous == "." || previous == "->");
    if (next == "(" && category != syntax::NodeCategory::local) {
      called_names.insert(word);
    } else if (is_field || (category == syntax::NodeCategory::name && !locals.contains(word))) {
      if (assignment_operators.contains(next) || previous == "++" || previous == "--")
        written_names.insert(word);
      if (next != "=") read_names.insert(word);
    }
  }
  metrics[inputs] += read_names.size();
  metrics[outputs] =
      called_names.size() + written_names.size() + (has_return_value(syntax) ? 1 : 0);
}

}  // namespace

Metrics compute_metrics(const syntax::ParsedFile& source, const syntax::Function& function) {
  const syntax::FunctionTree syntax(source, function);
  auto metrics = compute_control_metrics(syntax);
  LineClassifier classifier(source, function);
  const auto add_to_totals = [&](const syntax::Function& member_function,
                                 const syntax::FunctionTree& part_tree, Metrics control) {
    const bool has_header = member_function.kind == syntax::UnitKind::function;
    count_statements(part_tree, has_header, classifier, metrics);
    metrics[sum_cyclomatic] += control[cyclomatic];
    metrics[sum_modified_cyclomatic] += control[modified_cyclomatic];
    metrics[sum_strict_cyclomatic] += control[strict_cyclomatic];
    metrics[sum_essential] += control[essential];
    return has_header ? mark_header(source, member_function, classifier)
                      : member_function.bytes.begin;
  };
  const auto body = add_to_totals(function, syntax, metrics);
  for (const auto& nested : source.get_nested_functions(function)) {
    const syntax::FunctionTree nested_tree(source, nested);
    add_to_totals(nested, nested_tree, compute_control_metrics(nested_tree));
  }
  count_inputs_and_outputs(source, function, syntax, body, metrics);

  metrics[lines] = classifier.get_line_count();
  metrics[blank_lines] = classifier.get_line_count() -
                         classifier.count_lines(LineClassifier::code | LineClassifier::comment);
  metrics[code_lines] = classifier.count_lines(LineClassifier::code);
  metrics[comment_lines] = classifier.count_lines(LineClassifier::comment);
  metrics[declarative_lines] = classifier.count_lines(LineClassifier::declarative);
  metrics[executable_lines] = classifier.count_lines(LineClassifier::executable);
  metrics[comment_ratio] = metrics[comment_lines] / std::max(metrics[code_lines], 1.0);
  metrics[statements] = metrics[declarations] + metrics[executable_statements];
  metrics[semicolons] =
      std::ranges::count_if(source.get_nodes(function), [&](const syntax::Node& node) {
        return node.category == syntax::NodeCategory::symbol && source.get_text(node.bytes) == ";";
      });
  return metrics;
}

}  // namespace vulnlore::metrics
