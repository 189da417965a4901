#include "source/syntax/handlers.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "base/text.hpp"
#include "base/words.hpp"
#include "source/syntax/masking.hpp"

namespace vulnlore::syntax {
namespace {

constexpr std::size_t max_route_bytes = 200;

/// A view of a call node, in any grammar that has an `arguments` field.
class Call {
 public:
  Call(TSNode node, std::string_view text)
      : arguments_(find_field(node, "arguments")), text_(text) {
    if (ts_node_is_null(arguments_)) return;
    const auto begin = ts_node_start_byte(node);
    auto callee = trim_whitespace(text.substr(begin, ts_node_start_byte(arguments_) - begin));
    if (const auto type_arguments = get_field_bytes(node, "type_arguments");
        !type_arguments.empty() && callee.ends_with('>')) {
      callee = callee.substr(0, type_arguments.begin - begin);
    }
    const auto name = get_identifier_before(callee, callee.size());
    method_ = to_lower(name);
    callee.remove_suffix(name.size());
    receiver_ =
        to_lower(get_identifier_before(callee, callee.find_last_not_of(".->:? \t\r\n") + 1));
  }

  /// The lowercase method name: "get" for `app.Get(...)`. Empty without an argument list.
  [[nodiscard]] const std::string& get_method() const { return method_; }
  /// The lowercase receiver name: "app" for `app.get(...)`.
  [[nodiscard]] const std::string& get_receiver() const { return receiver_; }

  /// The text of argument `index`; empty if absent, multi-line or over `max_route_bytes`.
  [[nodiscard]] std::string_view get_argument(std::uint32_t index) const {
    auto argument = ts_node_named_child(arguments_, index);
    if (!ts_node_is_null(argument) && ts_node_is_extra(argument)) {
      argument = ts_node_named_child(arguments_, index + 1);
    }
    if (ts_node_is_null(argument)) return "";
    const auto text = get_node_text(argument, text_);
    return text.size() > max_route_bytes || text.contains('\n') ? "" : text;
  }

 private:
  TSNode arguments_;
  std::string_view text_;
  std::string method_;
  std::string receiver_;
};

/// The contents of a string literal or a Ruby symbol; nullopt for any other `argument`.
std::optional<std::string_view> parse_literal(std::string_view argument) {
  if (argument.starts_with(':')) {
    argument.remove_prefix(1);
    if (!argument.starts_with('"') && !argument.starts_with('\'')) return argument;
  }
  if (argument.size() < 2 || !std::string_view("\"'`").contains(argument.front()) ||
      argument.find(argument.front(), 1) != argument.size() - 1) {
    return std::nullopt;
  }
  return argument.substr(1, argument.size() - 2);
}

/// True if `argument` is a qualified identifier: `name`, `Routes.LOGIN`, `self::PATH`.
bool is_qualified_name(std::string_view argument) {
  return !argument.empty() && std::ranges::all_of(argument, [](char c) {
    return is_identifier_byte(c) || c == '.' || c == ':';
  });
}

/// Maps `method` to an HTTP method: "GET" for `get` and `mapget`; empty for other names.
std::string find_http_method(std::string_view method) {
  static const WordSet http_methods("get post put patch delete head options all any use ws");
  if (method.starts_with("map")) method.remove_prefix(3);
  if (method == "del") method = "delete";
  if (!http_methods.contains(method)) return "";
  std::string name(method);
  for (auto& c : name) c = static_cast<char>(c - 'a' + 'A');
  return name;
}

/// Returns the route argument of `call`; empty if `call` does not register a route.
std::string_view find_route(const Call& call) {
  static const WordSet http_clients("$ jquery axios request superagent agent client $http https");
  static const WordSet routers("app $app server fastify mux group $group");
  const auto& receiver = call.get_receiver();
  if (http_clients.contains(receiver)) return "";
  // The second argument is the route in `map(['GET'], '/path', callback)`.
  for (const auto index : {0U, 1U}) {
    const auto literal = parse_literal(call.get_argument(index));
    if (literal && (literal->starts_with('/') || literal == "*")) return *literal;
  }
  const auto argument = call.get_argument(call.get_argument(0).starts_with("http.Method") ? 1 : 0);
  const bool is_router = receiver.contains("rout") || routers.contains(receiver);
  if (const auto literal = parse_literal(argument)) {
    // Go's patterns may start with a method: "GET /path".
    if (literal->contains(" /") && call.get_method().starts_with("handle")) return *literal;
    return !is_router ? "" : literal->empty() ? "/" : *literal;
  }
  if (argument.contains("=>") || argument.contains("->") || argument.ends_with('}')) return "";
  const bool has_path = argument.contains("'/") || argument.contains("\"/");
  const bool is_expression = argument.starts_with('/') || is_qualified_name(argument);
  return has_path || (is_router && is_expression && call.get_method() != "use") ? argument : "";
}

/// Returns the event name argument of `call`; empty if no argument names an event.
std::string_view find_event(const Call& call) {
  const auto argument = call.get_argument(0);
  if (const auto literal = parse_literal(argument)) return *literal;
  // The event is argument 1 in `on(element, 'click', callback)`, but argument 0 in
  // `on(CLICK, '.a', callback)`, whose string is a CSS selector.
  const auto second = parse_literal(call.get_argument(1));
  if (second && !second->empty() && is_letter(second->front())) return *second;
  return is_qualified_name(argument) ? argument : "";
}

/// The route of `router.route('/path').get(...).post(...)`, for the `node` of one method's call.
std::string_view find_chained_route(TSNode node, std::string_view text) {
  constexpr int max_chain_length = 10;
  for (int step = 0; step < max_chain_length; ++step) {
    const auto callee = find_field(node, "function");
    node = ts_node_is_null(callee) ? callee : find_field(callee, "object");
    if (ts_node_is_null(node)) break;
    if (const Call call(node, text); call.get_method() == "route") return find_route(call);
  }
  return "";
}

/// `inner_method` is the HTTP method of a wrapper call, as in `route("/path", get(callback))`.
std::string format_registration(TSNode node, std::string_view text, std::string_view inner_method) {
  static const WordSet event_methods(
      "on once addeventlistener addlistener addhook add_action add_filter");
  static const WordSet route_methods("route handle handlefunc map match method methodfunc");
  const Call call(node, text);
  if (event_methods.contains(call.get_method())) {
    const auto event = find_event(call);
    return event.empty() ? "" : std::string("on ").append(event);
  }
  auto name = find_http_method(call.get_method());
  if (name.empty() && !route_methods.contains(call.get_method())) return "";
  auto route = find_chained_route(node, text);
  if (route.empty() || call.get_method() == "route") route = find_route(call);
  if (route.empty()) return "";
  if (name.empty()) name = inner_method;
  return name.append(name.empty() ? "" : " ").append(route);
}

}  // namespace

std::string find_handler_name(const Grammar& grammar, TSNode callback, std::string_view text) {
  // Allows for wrappers such as `asyncHandler(callback)` and for an array of middleware.
  constexpr int max_ancestor_count = 8;
  static const WordSet transparent_kinds("argument parenthesized_expression");
  std::string inner_method;
  auto node = callback;
  for (int step = 0; step < max_ancestor_count; ++step) {
    const bool is_list = grammar.get_category(node) == NodeCategory::list;
    node = ts_node_parent(node);
    if (ts_node_is_null(node)) break;
    const auto category = grammar.get_category(node);
    if (category == NodeCategory::call && is_list) {
      if (auto name = format_registration(node, text, inner_method); !name.empty()) return name;
      inner_method = find_http_method(Call(node, text).get_method());
    } else if (category != NodeCategory::list && !transparent_kinds.contains(ts_node_type(node))) {
      break;
    }
  }
  return "";
}

std::string find_block_handler_name(TSNode call, std::string_view text) {
  return format_registration(call, text, "");
}

std::string find_defined_method_name(TSNode call, std::string_view text) {
  const Call definition(call, text);
  const auto& method = definition.get_method();
  if (method != "define_method" && method != "define_singleton_method") return "";
  return std::string(parse_literal(definition.get_argument(0)).value_or(""));
}

}  // namespace vulnlore::syntax
