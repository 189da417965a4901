#include "analysis/ir/text_expression.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::ir {
namespace {

constexpr int max_nesting_depth = 32;

bool is_name_character(char character) {
  return is_letter(character) || is_digit(character) || character == '_' || character == '$' ||
         character == '@' || static_cast<unsigned char>(character) > 0x7F;
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : remaining_(text) {}

  /// Returns the next character that is not whitespace, or 0 at the end.
  char peek_character() {
    while (!remaining_.empty() && static_cast<unsigned char>(remaining_.front()) <= ' ') {
      remaining_.remove_prefix(1);
    }
    return remaining_.empty() ? '\0' : remaining_.front();
  }
  void skip_character() { remaining_.remove_prefix(std::min<std::size_t>(remaining_.size(), 1)); }
  bool has_prefix(std::string_view prefix) {
    return peek_character() != '\0' && remaining_.starts_with(prefix);
  }
  bool consume_prefix(std::string_view prefix) {
    if (!has_prefix(prefix)) return false;
    remaining_.remove_prefix(prefix.size());
    return true;
  }
  /// Consumes `separator` only if a name follows it directly.
  bool consume_separator(std::string_view separator) {
    return has_prefix(separator) && remaining_.size() > separator.size() &&
           is_name_character(remaining_[separator.size()]) && consume_prefix(separator);
  }
  std::string_view consume_name() {
    peek_character();
    return consume_bytes(std::ranges::find_if_not(remaining_, is_name_character) -
                         remaining_.begin());
  }
  std::string_view consume_string() {
    const char quote = remaining_.front();
    skip_character();
    std::size_t size = 0;
    while (size < remaining_.size() && remaining_[size] != quote) {
      size += remaining_[size] == '\\' ? 2 : 1;
    }
    const auto text = consume_bytes(size);
    skip_character();
    return text;
  }

 private:
  std::string_view consume_bytes(std::size_t size) {
    const auto text = remaining_.substr(0, size);
    remaining_.remove_prefix(text.size());
    return text;
  }

  std::string_view remaining_;
};

class ExpressionParser {
 public:
  ExpressionParser(Builder& builder, std::string_view text, const NameLookup& read_variable)
      : builder_(builder), scanner_(text), read_variable_(read_variable) {}

  /// Parses up to and including a closing bracket.
  void parse_list(std::vector<ValueId>& values) {
    if (++depth_ <= max_nesting_depth) {
      do {
        if (const auto value = parse_expression()) values.push_back(value);
      } while (scanner_.consume_prefix(","));
      scanner_.skip_character();
    }
    --depth_;
  }

 private:
  ValueId parse_expression() {
    constexpr std::string_view terminators(",)]}\0", 5);
    std::vector<ValueId> parts;
    std::string_view key;
    while (!terminators.contains(scanner_.peek_character())) {
      if (scanner_.consume_prefix("||")) continue;
      if (scanner_.consume_prefix("|")) {
        parts = {parse_filter(concatenate_parts(parts))};
      } else if (scanner_.consume_prefix("?")) {
        // The condition of `?:` is not output.
        if (!scanner_.consume_prefix("?") && !scanner_.has_prefix(":")) parts.clear();
      } else if (auto name = scanner_.consume_name(); parts.empty() && !name.empty() &&
                                                      !scanner_.has_prefix("==") &&
                                                      scanner_.consume_prefix("=")) {
        key = name;
      } else if (const auto value = parse_primary(name)) {
        parts.push_back(parse_suffixes(value));
      }
    }
    const auto value = concatenate_parts(parts);
    if (key.empty()) return value;
    return builder_.add_value(
        {.opcode = Opcode::pair, .is_keyword = true, .name = builder_.intern_string(key)},
        {value, 0});
  }

  ValueId concatenate_parts(const std::vector<ValueId>& parts) {
    if (parts.size() < 2) return parts.empty() ? 0 : parts.front();
    return builder_.add_value({.opcode = Opcode::concatenation}, parts);
  }

  ValueId parse_filter(ValueId input) {
    const auto name = scanner_.consume_name();
    std::vector<ValueId> operands = {0, input};
    if (scanner_.consume_prefix("(")) parse_list(operands);
    return add_call(name, operands, true);
  }

  ValueId add_call(std::string_view name, const std::vector<ValueId>& operands, bool is_direct) {
    return builder_.add_value(
        {.opcode = Opcode::call, .is_direct = is_direct, .name = builder_.intern_string(name)},
        operands);
  }

  /// `name` is the name that was just consumed, if any.
  ValueId parse_primary(std::string_view name) {
    static const WordSet keywords("mut as if else and or not new in await");
    if (!name.empty()) {
      if (keywords.contains(name)) return 0;
      if (is_digit(name.front())) return builder_.add_literal(name, false);
      if (!scanner_.consume_prefix("(") && !scanner_.consume_prefix("!(")) {
        return read_variable_(name);
      }
      std::vector<ValueId> operands = {builder_.find_variable(name)};
      parse_list(operands);
      return add_call(name, operands, true);
    }
    const char character = scanner_.peek_character();
    if (character == '"' || character == '\'') {
      return builder_.add_literal(scanner_.consume_string());
    }
    if (!scanner_.has_prefix("::") && scanner_.consume_separator(":")) {
      return builder_.add_literal(scanner_.consume_name());
    }
    scanner_.skip_character();
    if (!std::string_view("([{").contains(character)) return 0;
    std::vector<ValueId> elements;
    parse_list(elements);
    if (character == '(' && elements.size() == 1) return elements.front();
    return builder_.add_value({.opcode = Opcode::aggregate}, elements);
  }

  ValueId parse_suffixes(ValueId value) {
    while (true) {
      std::vector<ValueId> operands = {value};
      if (scanner_.consume_prefix("[")) {
        parse_list(operands);
        operands.resize(2);
        value = builder_.file.values[operands[1]].is_string
                    ? builder_.read_member(value, std::string(builder_.file.get_name(operands[1])))
                    : builder_.add_value({.opcode = Opcode::element}, operands);
        continue;
      }
      if (std::ranges::none_of(std::array{".", "?.", "&.", "::", "->"}, [&](auto separator) {
            return scanner_.consume_separator(separator);
          })) {
        return value;
      }
      const auto name = scanner_.consume_name();
      const bool is_call = scanner_.consume_prefix("(");
      if (is_call) parse_list(operands);
      value = is_call ? add_call(name, operands, false) : builder_.read_member(value, name);
    }
  }

  Builder& builder_;
  Scanner scanner_;
  const NameLookup& read_variable_;
  int depth_ = 0;
};

/// Skips punctuation and modifiers, and returns the first name of a type.
std::string_view consume_type_name(Scanner& scanner) {
  static const WordSet modifiers(
      "const mut dyn impl struct enum unsigned signed readonly final typeof static volatile");
  while (true) {
    const char character = scanner.peek_character();
    if (character == '\'') {
      // A Rust lifetime, or a Python forward reference, which starts in upper case.
      scanner.skip_character();
      if (is_lower(scanner.peek_character())) scanner.consume_name();
    } else if (std::string_view(":*&?[]\\.\"(").contains(character)) {
      scanner.skip_character();
    } else if (const auto name = scanner.consume_name(); !modifiers.contains(name)) {
      return name;
    }
  }
}

ValueId parse_type(Builder& builder, Scanner& scanner, int depth) {
  static const WordSet inferred_types("var auto any func function void");
  auto name = consume_type_name(scanner);
  // PHP classes are resolved by their unqualified name.
  while (scanner.consume_separator("\\")) name = scanner.consume_name();
  if (name.empty() || inferred_types.contains(name)) return 0;
  auto type = builder.file.get_first_version(builder.find_variable(name));
  const bool is_import = builder.file.values[type].opcode == Opcode::import ||
                         (builder.file.values[type].procedure == 0 && is_upper(name.front()));
  if (type == 0 || !is_import) type = builder.add_global(name);
  while (scanner.consume_separator(".") || scanner.consume_separator("::")) {
    type = builder.read_member(type, scanner.consume_name());
  }
  if (depth == max_nesting_depth || scanner.has_prefix("[]") ||
      (!scanner.consume_prefix("<") && !scanner.consume_prefix("["))) {
    return type;
  }
  std::vector<ValueId> operands = {type};
  do {
    operands.push_back(parse_type(builder, scanner, depth + 1));
  } while (scanner.consume_prefix(","));
  scanner.skip_character();
  return builder.add_value({.opcode = Opcode::generic}, operands);
}

}  // namespace

std::vector<ValueId> lower_text_expressions(Builder& builder, std::string_view text,
                                            const NameLookup& read_variable) {
  std::vector<ValueId> values;
  ExpressionParser(builder, text, read_variable).parse_list(values);
  return values;
}

ValueId lower_type_text(Builder& builder, std::string_view text) {
  Scanner scanner(text);
  return parse_type(builder, scanner, 0);
}

}  // namespace vulnlore::ir
