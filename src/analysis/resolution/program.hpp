#pragma once

// The IR of all files, with imports, types and calls resolved across them.

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/ir/file_ir.hpp"

namespace vulnlore::resolution {

/// Index of an item within the file `Program::get_files()[file]`.
template <class Item>
struct Reference {
  std::uint32_t file = 0;
  std::uint32_t index = 0;

  auto operator<=>(const Reference&) const = default;
};

using ValueRef = Reference<ir::Value>;
using ProcedureRef = Reference<ir::Procedure>;
using ClassRef = Reference<ir::Class>;

struct ProgramFile {
  std::string path;
  /// Language family: c, csharp, go, java, javascript, php, python, ruby or rust. A template has
  /// the family of the language that renders it.
  std::string_view family;
  ir::FileIr ir;
  bool is_template = false;
};

struct CallTarget {
  ProcedureRef procedure;
  /// 1 for a unique target found through imports or types; lower for overrides and name matches.
  float probability = 1;
};

struct Caller {
  ValueRef call;
  float probability = 1;
};

struct CallStatistics {
  std::size_t call_count = 0;
  /// Calls to the program's own procedures, found through scopes, imports or types.
  std::size_t resolved_count = 0;
  /// Calls linked by method name alone.
  std::size_t name_match_count = 0;
  /// Calls with a receiver or name known to be defined outside the program.
  std::size_t external_count = 0;
  /// Calls left unlinked, or partly linked, because they have too many candidate targets.
  std::size_t truncated_count = 0;
};

class SymbolTable;

/// Const member functions are thread-safe.
class Program {
 public:
  /// Resolves every call in parallel. `files` are sorted by path.
  explicit Program(std::vector<ProgramFile> files);
  Program(Program&&) noexcept;
  ~Program();

  [[nodiscard]] std::span<const ProgramFile> get_files() const { return files_; }
  [[nodiscard]] const ir::FileIr& get_ir(std::uint32_t file) const { return files_[file].ir; }
  [[nodiscard]] const ir::Value& get_value(ValueRef value) const {
    return get_ir(value.file).values[value.index];
  }
  [[nodiscard]] const ir::Procedure& get_procedure(ProcedureRef procedure) const {
    return get_ir(procedure.file).procedures[procedure.index];
  }
  [[nodiscard]] const ir::Class& get_class(ClassRef type) const {
    return get_ir(type.file).classes[type.index];
  }

  /// Follows variables, imports, exports, fields and constants to the value that defines `value`: a
  /// literal, a call such as `Router()`, a function, a parameter. Returns `value` if there is none.
  [[nodiscard]] ValueRef find_definition(ValueRef value) const;
  /// Returns the procedure that `value` refers to: a lambda, `views.index`, `server.handle`.
  [[nodiscard]] std::optional<ProcedureRef> find_procedure(ValueRef value) const;
  /// Returns the class that `value` names or is an instance of.
  [[nodiscard]] std::optional<ClassRef> find_class(ValueRef value) const;
  /// Returns the class `name` that is closest to `file`. Namespace qualifiers are allowed.
  [[nodiscard]] std::optional<ClassRef> find_class(std::string_view name, std::uint32_t file) const;
  /// Returns the free function `name` that is closest to `file`.
  [[nodiscard]] std::optional<ProcedureRef> find_function(std::string_view name,
                                                          std::uint32_t file) const;
  /// Searches `type` and then its base classes.
  [[nodiscard]] std::optional<ProcedureRef> find_method(ClassRef type, std::string_view name) const;
  /// Returns the direct base classes that the program defines.
  [[nodiscard]] std::span<const ClassRef> get_base_classes(ClassRef type) const;

  [[nodiscard]] std::span<const CallTarget> get_targets(ValueRef call) const;
  [[nodiscard]] std::span<const Caller> get_callers(ProcedureRef procedure) const;
  /// Returns the PHP `include` and `require` calls that load `file`. Their target is its procedure
  /// 0.
  [[nodiscard]] std::span<const Caller> get_includers(std::uint32_t file) const {
    return get_callers({file, 0});
  }
  [[nodiscard]] const CallStatistics& get_statistics() const { return statistics_; }
  [[nodiscard]] const SymbolTable& get_symbols() const { return *symbols_; }

 private:
  struct FileLinks;

  void link_callers();

  std::vector<ProgramFile> files_;
  std::unique_ptr<SymbolTable> symbols_;
  std::vector<FileLinks> links_;
  CallStatistics statistics_;
};

}  // namespace vulnlore::resolution
