#include "analysis/dataflow/string_context.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::dataflow {
namespace {

using ir::Opcode;
using rules::make_weakness_set;
using rules::Weakness;

constexpr auto npos = std::string_view::npos;
/// Stands for text that is not constant.
constexpr char unknown_text = '\x01';
constexpr std::size_t max_part_count = 24;

bool contains_in_order(std::string_view text, std::string_view first, std::string_view second) {
  const auto offset = text.find(first);
  return offset != npos && text.find(second, offset) != npos;
}

/// `text` is in lower case, with spaces for all whitespace.
Syntax classify_sql(std::string_view text) {
  const auto trimmed =
      trim_whitespace(text.substr(std::min(text.find_first_not_of("\x01( "), text.size())));
  const auto starts_with_any = [&](auto... prefixes) {
    return (trimmed.starts_with(prefixes) || ...);
  };
  if ((trimmed.starts_with("select ") && trimmed.contains(" from")) ||
      (trimmed.starts_with("update ") && trimmed.contains(" set")) ||
      starts_with_any("insert into", "insert ignore", "replace into", "delete from", "drop table",
                      "create table", "alter table", "truncate table") ||
      (contains_in_order(text, "select ", " from ") && text.contains(" where "))) {
    return Syntax::sql;
  }
  const auto tail = text.substr(0, text.find_last_not_of("'\"%(\\ ") + 1);
  const bool is_operand = tail.ends_with('=') || tail.ends_with('<') || tail.ends_with('>') ||
                          tail.ends_with(" like") || tail.ends_with(" in") ||
                          tail.ends_with(" between");
  const bool has_clause =
      starts_with_any("where ", "and ", "or ", "having ", "left join", "join ") ||
      text.contains(" where ");
  return (is_operand && has_clause) || tail.ends_with("order by") || tail.ends_with("group by")
             ? Syntax::sql_fragment
             : Syntax::unknown;
}

bool has_html_tag(std::string_view text) {
  static const WordSet tags(
      "a b i p u br em h1 h2 h3 h4 h5 h6 hr li ol td th tr ul div img pre body code font form head "
      "html link meta span input label small table title button center iframe option script select "
      "strong article section textarea blockquote");
  for (auto offset = text.find('<'); offset != npos; offset = text.find('<', offset + 1)) {
    const auto name = text.substr(offset + (text.substr(offset).starts_with("</") ? 2 : 1));
    const auto end = name.find_first_of(" >/");
    if (end != npos && tags.contains(name.substr(0, end))) return true;
  }
  return false;
}

bool is_shell_command(std::string_view text) {
  static const WordSet programs(
      "bash cat cd chmod chown cp curl docker ffmpeg git grep kubectl ln mkdir mv mysqldump "
      "nslookup "
      "openssl ping rm rsync scp sh ssh sudo systemctl tar unzip wget zip");
  text = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  // "git clone failed: " is a message.
  return text.contains(' ') && programs.contains(text.substr(0, text.find(' '))) &&
         !text.contains(": ") && !text.contains("fail") && !text.contains(" not ");
}

Filter get_url_filter(std::string_view prefix) {
  Filter filter;
  if (prefix.empty()) return filter;
  const auto scheme_end = prefix.find("//");
  const auto after_scheme = scheme_end == npos ? prefix : prefix.substr(scheme_end + 2);
  if (prefix == "/") {
    // "/" + "/example.org" is a redirect to another host.
    filter.add_weaknesses(make_weakness_set(Weakness::request_forgery));
  } else if (after_scheme.find_first_of("/?#&") != npos) {
    filter.add_weaknesses(url_weaknesses);
  } else if (!after_scheme.empty() && !prefix.ends_with(':')) {
    filter.add_weaknesses(url_weaknesses, 0.6F);
  }
  return filter;
}

bool is_append(std::string_view name) {
  static const WordSet names("append appendline concat push_str writestring write print println");
  return names.contains(to_lower(name));
}

/// Appends the constant text of `value`, following variables, up to `depth` definitions away.
void append_text(const Program& program, ValueRef value, int depth, std::string& text) {
  constexpr std::size_t max_text_bytes = 2'000;
  if (text.size() > max_text_bytes) return;
  if (program.get_value(value).opcode != Opcode::literal) value = program.find_definition(value);
  const auto& ir = program.get_ir(value.file);
  const auto& definition = ir.values[value.index];
  if (definition.opcode == Opcode::literal) {
    text += ir.get_name(value.index);
  } else if (depth > 0 && definition.opcode == Opcode::concatenation) {
    for (const auto operand : ir.get_operands(value.index) | std::views::take(max_part_count)) {
      append_text(program, {value.file, operand}, depth - 1, text);
    }
  } else if (depth > 0 && definition.opcode == Opcode::call && definition.operand_count == 2 &&
             (ir.get_name(value.index).starts_with("StringBu") ||
              is_append(ir.get_name(value.index)))) {
    if (!definition.is_direct) {
      append_text(program, {value.file, ir.get_operand(value.index, 0)}, depth - 1, text);
    }
    append_text(program, {value.file, ir.get_operand(value.index, 1)}, 1, text);
  } else {
    text += unknown_text;
  }
}

/// Returns the context of placeholder `index` of a `printf` or `{}` format.
StringContext classify_format(std::string_view format, std::size_t index) {
  std::size_t offset = 0;
  for (auto next = format.find_first_of("%{"); next != npos;
       next = format.find_first_of("%{", next + 1)) {
    const char conversion = next + 1 < format.size() ? format[next + 1] : ' ';
    if (conversion == format[next]) {
      ++next;
    } else if (is_letter(conversion) || is_digit(conversion) || conversion == '}' ||
               conversion == '(') {
      offset = next;
      if (index-- > 0) continue;
      auto context = classify_prefix(format.substr(0, offset));
      if (format[next] == '%' && std::string_view("dufx").contains(conversion)) {
        context.filter.removed = rules::all_weaknesses;
      }
      return context;
    }
  }
  return classify_prefix(format.substr(0, offset));
}

StringContext classify_concatenation(const Program& program, ValueRef user,
                                     std::uint32_t position) {
  const auto operands = program.get_ir(user.file).get_operands(user.index);
  std::string prefix;
  for (std::size_t index = 0; index < position; ++index) {
    // Only the start of a long string, and the text next to the input, matter.
    if (index == max_part_count && position > 2 * max_part_count) index = position - max_part_count;
    append_text(program, {user.file, operands[index]}, 3, prefix);
  }
  const bool is_format_operator =
      position == 1 && operands.size() == 2 && (prefix.contains("%s") || prefix.contains("%("));
  return is_format_operator ? classify_format(prefix, 0) : classify_prefix(prefix);
}

std::optional<StringContext> classify_call(const Program& program, ValueRef call,
                                           std::uint32_t position) {
  static const WordSet format_functions(
      "format sprintf snprintf vsprintf asprintf fprintf printf "
      "formatted appendformat writeln");
  const auto& ir = program.get_ir(call.file);
  const auto operands = ir.get_operands(call.index);
  const auto name = to_lower(ir.get_name(call.index));
  std::string text;
  if (format_functions.contains(name) || (name == "write" && ir.values[call.index].is_direct)) {
    for (std::size_t index = ir.values[call.index].is_direct ? 1 : 0; index < position; ++index) {
      text.clear();
      append_text(program, {call.file, operands[index]}, 2, text);
      if (text.find_first_of("%{") != npos) return classify_format(text, position - index - 1);
    }
    return StringContext{};
  }
  static const rules::Pattern path_functions("path|filepath|File|Paths.join|combine|resolve");
  if (position > 1 && path_functions.matches(program, call))
    return StringContext{.syntax = Syntax::file_path};
  if (!is_append(name) || position != 1) return std::nullopt;
  // The previous statement on the same builder has the preceding text.
  const auto& receiver = ir.values[operands[0]];
  append_text(
      program,
      {call.file, receiver.opcode == Opcode::output ? ir.get_operand(operands[0], 1) : operands[0]},
      4, text);
  auto context = classify_prefix(text);
  if (text.find_first_not_of(unknown_text) == npos) context.filter = {};
  return context;
}

}  // namespace

StringContext classify_prefix(std::string_view prefix) {
  if (prefix == "redirect:") return {.syntax = Syntax::view_redirect};
  auto text = replace_all(to_lower(prefix), "\\n", " ");
  std::ranges::replace_if(
      text,
      [](char character) { return character == '\n' || character == '\t' || character == '\r'; },
      ' ');
  if (has_html_tag(text)) return {.syntax = Syntax::html};
  if (const auto syntax = classify_sql(text); syntax != Syntax::unknown) return {.syntax = syntax};
  if (is_shell_command(text)) return {.syntax = Syntax::shell};
  constexpr std::string_view location_header = "location:";
  const std::string_view url = text;
  return {.filter = get_url_filter(url.starts_with(location_header)
                                       ? trim_whitespace(url.substr(location_header.size()))
                                       : url)};
}

std::optional<StringContext> find_string_context(const Program& program, ValueRef user,
                                                 std::uint32_t position) {
  if (program.get_value(user).opcode == Opcode::concatenation) {
    return classify_concatenation(program, user, position);
  }
  return classify_call(program, user, position);
}

}  // namespace vulnlore::dataflow
