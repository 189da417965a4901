#pragma once

// Reverse edges of the IR. They are built on first use, since input reaches few files.

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "analysis/resolution/program.hpp"

namespace vulnlore::dataflow {

using resolution::ProcedureRef;
using resolution::Program;
using resolution::ValueRef;

/// The part of a value that contains the input.
using Label = std::uint32_t;

constexpr Label whole_value = 0;
/// An element, or a field whose name is not known.
constexpr Label any_element = 1;
/// The value was selected by an untrusted key, so it may be a JavaScript prototype.
constexpr Label selected_by_input = 2;

/// Returns the label of the field `name`, ignoring letter case and punctuation.
Label make_field_label(std::string_view name);

constexpr std::uint64_t pack_reference(auto reference) {
  return std::uint64_t{reference.file} << 32U | reference.index;
}

struct Use {
  ir::ValueId user = 0;
  /// Index among the operands of `user`.
  std::uint32_t position = 0;
};

class ValueIndex {
 public:
  explicit ValueIndex(const Program& program);

  std::span<const Use> get_uses(ValueRef value);
  /// Returns the new version that `call` gives its operand at `position`, or 0.
  ir::ValueId find_output(ValueRef call, std::uint32_t position);
  /// Returns the values of `file` that read the field `label` of `self`.
  std::span<const ir::ValueId> find_field_reads(std::uint32_t file, Label label);
  /// Returns the values of `file` that read the global `label`.
  std::span<const ir::ValueId> find_global_reads(std::uint32_t file, Label label);
  /// Returns the PHP files that `file` includes.
  std::span<const std::uint32_t> get_included_files(std::uint32_t file) {
    return get_reads(file).included_files;
  }

 private:
  struct Uses {
    std::vector<std::uint32_t> starts;
    std::vector<Use> uses;
  };
  struct Reads {
    std::unordered_map<Label, std::vector<ir::ValueId>> fields;
    std::unordered_map<Label, std::vector<ir::ValueId>> globals;
    std::vector<std::uint32_t> included_files;
  };

  const Reads& get_reads(std::uint32_t file);

  const Program& program_;
  std::vector<Uses> uses_;
  std::vector<std::unique_ptr<Reads>> reads_;
};

}  // namespace vulnlore::dataflow
