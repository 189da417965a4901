#pragma once

// Patterns that select values of the IR by name.

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "analysis/resolution/program.hpp"

namespace vulnlore::rules {

/// Case-insensitive alternatives between `|`, each of which may contain `*`.
class Glob {
 public:
  Glob() = default;
  explicit Glob(std::string_view text);

  [[nodiscard]] bool empty() const { return alternatives_.empty(); }
  [[nodiscard]] bool matches(std::string_view text) const;
  /// Returns the glob's alternatives in lower case.
  [[nodiscard]] const std::vector<std::string>& get_alternatives() const { return alternatives_; }

 private:
  std::vector<std::string> alternatives_;
};

/// Dot-separated globs, such as `req|request.query|body`. The last glob matches the name of a call,
/// member, global or import. Each earlier glob matches the next glob's receiver by its variable or
/// field name, declared type, base class, module, or the call that produced it.
///
/// `exec` matches only a name without a receiver, and `*.exec` only one with a receiver. A name
/// imported from a module has that module as its receiver, and also matches without one.
class Pattern {
 public:
  Pattern() = default;
  /// Throws Error if `text` has an empty segment or whitespace.
  explicit Pattern(std::string_view text);

  [[nodiscard]] bool matches(const resolution::Program& program, resolution::ValueRef value) const;
  /// Whether `value` would match as the receiver of a further segment. Tests a type, a base class,
  /// or a variable or parameter by its name or type.
  [[nodiscard]] bool matches_receiver(const resolution::Program& program,
                                      resolution::ValueRef value) const;
  [[nodiscard]] const std::vector<Glob>& get_segments() const { return segments_; }

 private:
  std::vector<Glob> segments_;
};

/// Finds the patterns whose last segment matches a name, without testing each pattern.
class PatternIndex {
 public:
  void add_pattern(const Pattern& pattern, std::uint32_t id);
  /// Returns the IDs of the patterns whose last segment matches `name`, in ascending order.
  [[nodiscard]] std::vector<std::uint32_t> find_candidates(std::string_view name) const;

 private:
  std::unordered_map<std::string, std::vector<std::uint32_t>> ids_by_name_;
  std::vector<std::pair<std::string, std::uint32_t>> wildcards_;
};

/// Returns the name of `value` that a pattern's last segment is compared with. For an import alias,
/// returns the name of the imported member.
std::string_view get_pattern_name(const ir::FileIr& file, ir::ValueId value);

}  // namespace vulnlore::rules
