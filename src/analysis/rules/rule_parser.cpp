#include "analysis/rules/rule_parser.hpp"

#include <fmt/ranges.h>

#include <bit>
#include <map>
#include <set>

#include "analysis/rules/rule_fields.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace vulnlore::rules {
namespace {

constexpr std::size_t format_version = 1;

void read_common_fields(RuleFields& fields, TaintRule& rule) {
  fields.require_key("match");
  fields.read_patterns("match", rule.patterns);
  fields.read_weaknesses(rule.weaknesses);
  fields.read_probability(rule.probability);
  fields.read_glob("if_argument", rule.if_argument);
  fields.read_glob("unless_argument", rule.unless_argument);
  fields.read_glob("if_nearby", rule.if_nearby);
  fields.read_glob("unless_nearby", rule.unless_nearby);
}

void read_rule(RuleFields& fields, SourceRule& rule) {
  read_common_fields(fields, rule);
  fields.read_operands("output", rule.outputs);
}

void read_rule(RuleFields& fields, SinkRule& rule) {
  read_common_fields(fields, rule);
  if (!std::has_single_bit(rule.weaknesses)) fields.reject_rule("a sink requires exactly one cwe");
  fields.read_operands("argument", rule.operands);
  fields.read_glob("keyword", rule.keyword);
  fields.read_flag("assignment", rule.is_assignment);
  fields.read_flag("nested", rule.is_nested);
}

void read_rule(RuleFields& fields, SanitizerRule& rule) { read_common_fields(fields, rule); }

void read_rule(RuleFields& fields, ValidatorRule& rule) {
  read_common_fields(fields, rule);
  fields.read_operands("argument", rule.operands);
  const auto result = fields.read_choice("result", {"true", "false", "throws"});
  rule.result = result == 2 ? std::nullopt : std::optional(result == 0);
}

void read_rule(RuleFields& fields, PropagatorRule& rule) {
  read_common_fields(fields, rule);
  fields.read_operands("from", rule.inputs);
  fields.read_operands("to", rule.outputs);
}

void read_entry_point_kind(RuleFields& fields, EntryPointRule& rule) {
  // `keys` is indexed by `EntryPointRule::Kind`.
  constexpr std::array keys{"annotation", "registration", "function", "export", "script"};
  const auto is_present = [&](const char* key) { return fields.find_value(key).has_value(); };
  if (std::ranges::count_if(keys, is_present) != 1) {
    fields.reject_rule(
        fmt::format("an entry point requires exactly one of {}", fmt::join(keys, ", ")));
  }
  const auto* key = std::ranges::find_if(keys, is_present);
  fields.require_key(*key);
  using enum EntryPointRule::Kind;
  rule.kind = static_cast<EntryPointRule::Kind>(key - keys.begin());
  if (rule.kind == annotation || rule.kind == registration) {
    fields.read_patterns(*key, rule.patterns);
  } else {
    fields.read_glob(*key, rule.name);
    rule.route = rule.kind == script ? "/{file}" : "{name}";
  }
}

void read_rule(RuleFields& fields, EntryPointRule& rule) {
  read_entry_point_kind(fields, rule);
  fields.read_glob("file", rule.file);
  fields.read_glob("unless_file", rule.unless_file);
  fields.read_glob("imports", rule.imports);
  fields.read_glob("if_string", rule.if_string);
  fields.read_glob("path", rule.path);
  fields.read_glob("unless_path", rule.unless_path);
  fields.read_patterns("unless", rule.unless);
  fields.read_glob("unless_name", rule.unless_name);
  fields.read_glob("class", rule.class_name);
  fields.read_glob("unless_class", rule.unless_class);
  fields.read_patterns("extends", rule.extends);
  fields.read_patterns("parameter", rule.parameter);
  fields.read_patterns("uses", rule.uses);
  fields.read_patterns("unless_uses", rule.unless_uses);
  fields.read_patterns("unless_annotation", rule.unless_annotation);
  fields.read_flag("public", rule.is_public);
  fields.read_flag("uncalled", rule.is_uncalled);
  rule.is_handler_first = fields.read_choice("handler", {"last", "first"}) == 1;
  fields.read_glob("handler_key", rule.handler_key);
  fields.read_glob("methods", rule.methods);
  fields.read_patterns("prefix", rule.prefix);
  fields.read_text("default_path", rule.default_path);
  fields.read_text("route", rule.route);
  fields.read_probability(rule.probability);
  fields.read_flag("input_parameters", rule.has_input_parameters);
  fields.read_flag("returns_html", rule.returns_html);
}

void read_rule(RuleFields& fields, RoutingRule& rule) {
  fields.require_key("match");
  fields.require_key("role");
  fields.read_patterns("match", rule.patterns);
  rule.role = static_cast<RoutingRule::Role>(
      fields.read_choice("role", {"group", "mount", "middleware", "filter", "skip_filter"}));
  rule.scope =
      static_cast<RoutingRule::Scope>(fields.read_choice("scope", {"all", "earlier", "later"}));
  fields.read_flag("relative_path", rule.has_relative_path);
}

template <class Rule>
void read_rules(RuleFields& document, std::string_view key, std::vector<Rule>& target) {
  for (const auto& node : document.get_list(key)) {
    RuleFields fields(node);
    read_rule(fields, target.emplace_back());
    fields.reject_unknown_keys();
  }
}

void read_guards(const YAML::Node& node, GuardRules& guards) {
  RuleFields fields(node);
  fields.read_globs("calls", guards.calls);
  fields.read_globs("declarations", guards.declarations);
  fields.read_globs("exclude", guards.exclude);
  fields.read_globs("rejections", guards.rejections);
  fields.read_globs("public_markers", guards.public_markers);
  fields.read_globs("public_routes", guards.public_routes);
  fields.reject_unknown_keys();
}

void read_sections(RuleFields& document, FamilyRules& rules) {
  read_rules(document, "sources", rules.taint.sources);
  read_rules(document, "sinks", rules.taint.sinks);
  read_rules(document, "sanitizers", rules.taint.sanitizers);
  read_rules(document, "validators", rules.taint.validators);
  read_rules(document, "propagators", rules.taint.propagators);
  read_rules(document, "entry_points", rules.entry_points.entry_points);
  read_rules(document, "routing", rules.entry_points.routing);
  document.read_patterns("trusted_parameters", rules.entry_points.trusted_parameters);
  if (const auto guards = document.find_value("guards")) {
    read_guards(*guards, rules.entry_points.guards);
  }
  document.reject_unknown_keys();
}

std::set<std::string_view> read_families(RuleFields& document) {
  static const std::map<std::string, std::string> aliases{
      {"cpp", "c"}, {"c++", "c"}, {"c#", "csharp"}, {"typescript", "javascript"}};
  document.require_key("language");
  std::set<std::string_view> families;
  for (const auto& node : document.get_scalars("language")) {
    auto name = to_lower(node.Scalar());
    if (aliases.contains(name)) name = aliases.at(name);
    if (name == "all") return {rule_families.begin(), rule_families.end()};
    const auto* family = std::ranges::find(rule_families, name);
    if (family == rule_families.end()) {
      formats::reject_node(node, fmt::format("language: expected all or one of {}, got '{}'",
                                             fmt::join(rule_families, ", "), node.Scalar()));
    }
    families.insert(*family);
  }
  return families;
}

}  // namespace

void parse_rule_file(std::string_view text, const std::filesystem::path& file,
                     const std::function<FamilyRules*(std::string_view family)>& find_rules) {
  bool has_document = false;
  formats::read_yaml_documents(text, file, [&](const YAML::Node& root) {
    has_document = true;
    RuleFields document(root);
    std::string version = std::to_string(format_version);
    document.read_text("format", version);
    if (version != std::to_string(format_version)) {
      document.reject_rule(
          fmt::format("rule format {} is not supported; this version reads format {}", version,
                      format_version));
    }
    for (const auto family : read_families(document)) {
      if (auto* rules = find_rules(family)) read_sections(document, *rules);
    }
  });
  if (!has_document) throw Error(file, "contains no rules");
}

}  // namespace vulnlore::rules
