#pragma once

// Builds a `FileIr` in static single assignment form. Loops are treated as optional blocks, so a
// value does not flow from one iteration to an earlier statement of the next.

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analysis/ir/file_ir.hpp"

namespace vulnlore::ir {

/// Identifies a variable, or an access path such as `request.query.id`. 0 is neither.
using Slot = std::uint64_t;

enum class Reachability : std::uint8_t {
  live,
  /// After `break` or `continue`.
  jumped,
  /// After `return` or `throw`.
  exited,
};

/// The effect of a conditionally executed block.
struct Branch {
  std::vector<std::pair<Slot, ValueId>> assignments;
  Reachability reachability = Reachability::live;
  ValueId result = 0;
};

class Builder {
 public:
  Builder();

  StringId intern_string(std::string_view text);
  /// Appends `value` with the builder's current `line` and `procedure`, and returns its ID.
  ValueId add_value(Value value, std::span<const ValueId> operands = {});
  ValueId add_value(Value value, std::initializer_list<ValueId> operands) {
    return add_value(value, std::span(operands));
  }
  ValueId add_literal(std::string_view text, bool is_string = true);
  ValueId add_global(std::string_view name);
  ValueId add_import(std::string_view module, std::string_view member);
  /// Returns the value last stored in `object.name` on this path, or else a new read.
  ValueId read_member(ValueId object, std::string_view name);
  /// Treats `call`, if it has the form `object.get("key")`, as an access path. Returns the version
  /// that a condition checked, or else `call`.
  ValueId read_keyed_call(ValueId call);
  void write_member(ValueId object, std::string_view name, ValueId value);
  void write_element(ValueId object, ValueId key, ValueId value);
  /// Adds a new version of the variable or access path `previous` and binds it in its slot.
  ValueId add_version(Value value, ValueId previous, std::initializer_list<ValueId> operands);
  /// Returns the only non-zero element of `values`, or their merge.
  ValueId merge_values(std::vector<ValueId> values);

  /// Returns 0 for an unbound slot.
  [[nodiscard]] ValueId find_slot(Slot slot) const;
  [[nodiscard]] ValueId find_variable(std::string_view name) const {
    return find_slot(hash_name(name));
  }
  void bind_variable(std::string_view name, ValueId value);
  /// Returns the current version of `value` if it is a variable or an access path, otherwise 0.
  [[nodiscard]] ValueId find_current_version(ValueId value) const;

  /// Runs `lower`, which returns a value, and then undoes its assignments.
  Branch record_branch(auto lower) {
    const auto trail_size = trail_.size();
    const auto outer = std::exchange(reachability, Reachability::live);
    Branch branch{.result = lower()};
    branch.reachability = std::exchange(reachability, outer);
    branch.assignments = undo_assignments(trail_size);
    return branch;
  }
  /// Continues after alternative `branches`, and returns the merge of their results.
  ValueId join_branches(std::span<const Branch> branches);
  void join_optional_branch(Branch branch);

  FileIr file;
  std::uint32_t line = 1;
  std::uint32_t procedure = 0;
  Reachability reachability = Reachability::live;

 private:
  struct Location {
    Slot slot = 0;
    /// Equal for all versions of an object; `get_member_slot` derives member slots from it.
    std::uint64_t identity = 0;
  };

  [[nodiscard]] Slot get_member_slot(ValueId object, StringId name) const;
  void bind_slot(Slot slot, ValueId value);
  std::vector<std::pair<Slot, ValueId>> undo_assignments(std::size_t trail_size);
  void join_slot(Slot slot, std::vector<ValueId> values);
  /// Returns `value` without the checks that were added after `original`.
  [[nodiscard]] ValueId skip_checks(ValueId value, ValueId original) const;

  std::unordered_map<std::uint64_t, StringId> string_ids_;
  std::unordered_map<Slot, ValueId> environment_;
  /// The previous value of each assigned slot.
  std::vector<std::pair<Slot, ValueId>> trail_;
  /// Indexed by `ValueId`.
  std::vector<Location> locations_;
};

}  // namespace vulnlore::ir
