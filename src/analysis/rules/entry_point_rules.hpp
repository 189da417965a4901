#pragma once

// The rules of one language family that select entry points and guards. docs/rules.md has the
// schema.

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/rules/pattern.hpp"

namespace vulnlore::rules {

using Patterns = std::vector<Pattern>;

/// Selects handlers. A condition with an empty glob or pattern list always matches.
struct EntryPointRule {
  enum class Kind : std::uint8_t {
    /// A function with an annotation that matches `patterns`.
    annotation,
    /// A function that is passed to a call that matches `patterns`.
    registration,
    /// A function that matches `name`.
    function,
    /// A JavaScript export that matches `name`.
    exported_binding,
    /// The top-level code of a file that no other file includes.
    script,
  };

  Kind kind = Kind::function;
  Patterns patterns;
  Glob name;

  /// Conditions on the file that has the annotation, call or function.
  Glob file;
  Glob unless_file;
  Glob imports;
  Glob if_string;
  /// Conditions on the annotation or registration.
  Glob path;
  Glob unless_path;
  Patterns unless;
  /// Conditions on the handler.
  Glob unless_name;
  Glob class_name;
  Glob unless_class;
  Patterns extends;
  Patterns parameter;
  Patterns uses;
  Patterns unless_uses;
  Patterns unless_annotation;
  bool is_public = false;
  bool is_uncalled = false;

  /// True if the handler precedes the middleware in the arguments of a registration.
  bool is_handler_first = false;
  /// Keys of the handler in an options argument.
  Glob handler_key;
  /// The handler methods of a registered class.
  Glob methods;
  /// Annotations of the class or function whose argument is part of the path.
  Patterns prefix;
  /// The URL path of a handler whose annotations specify no path.
  std::string default_path;
  /// Route format, with the placeholders {method}, {path}, {name}, {class} and {file}.
  std::string route = "{method} {path}";
  float probability = 1;
  /// If true, parameters that `trusted_parameters` does not match are untrusted input.
  bool has_input_parameters = false;
  bool returns_html = false;
};

/// A call that configures a router or a controller.
struct RoutingRule {
  enum class Role : std::uint8_t {
    /// Returns a router, or runs a callback, with an additional prefix or middleware.
    group,
    /// Adds a router or handler argument to its receiver.
    mount,
    /// Adds middleware to its receiver.
    middleware,
    /// Adds a check to the methods of the enclosing class and its subclasses.
    filter,
    skip_filter,
  };
  /// Selects the routes that a middleware applies to, by their source order relative to the call.
  enum class Scope : std::uint8_t { all, earlier, later };

  Patterns patterns;
  Role role = Role::group;
  Scope scope = Scope::all;
  /// If true, the path argument is a prefix even without a leading slash.
  bool has_relative_path = false;
};

struct GuardRules {
  /// Names that are guards anywhere, including calls in a handler.
  std::vector<Glob> calls;
  /// Names that are guards as an annotation, middleware, base class or parameter type.
  std::vector<Glob> declarations;
  /// Exceptions to `calls` and `declarations`.
  std::vector<Glob> exclude;
  /// Names and literals that show that a function denies access.
  std::vector<Glob> rejections;
  /// Annotations that declare a handler public.
  std::vector<Glob> public_markers;
  /// Names and routes of handlers that are public by convention.
  std::vector<Glob> public_routes;
};

struct EntryPointRules {
  /// The entry point rules, in descending order of precedence.
  std::vector<EntryPointRule> entry_points;
  std::vector<RoutingRule> routing;
  /// Patterns for the name, type, annotation or default value of framework-supplied parameters.
  Patterns trusted_parameters;
  GuardRules guards;
};

}  // namespace vulnlore::rules
