#include "base/formats/json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/formats/column_map.hpp"
#include "base/formats/text_input.hpp"
#include "base/unicode.hpp"

namespace vulnlore::formats {
namespace {

using nlohmann::json;

using DomBuilder = nlohmann::detail::json_sax_dom_parser<
    json, nlohmann::detail::iterator_input_adapter<std::string_view::const_iterator>>;

/// The parser's callback could check the depth, but makes parsing quadratic in the array length.
class DepthLimitedBuilder : public DomBuilder {
 public:
  explicit DepthLimitedBuilder(json& root) : DomBuilder(root) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): `sax_parse` dispatches statically.
  bool start_object(std::size_t size) { return enter_level() && DomBuilder::start_object(size); }
  bool start_array(std::size_t size) { return enter_level() && DomBuilder::start_array(size); }
  bool end_object() { return leave_level() && DomBuilder::end_object(); }
  bool end_array() { return leave_level() && DomBuilder::end_array(); }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  bool enter_level() { return ++depth_ <= max_nesting_depth; }
  bool leave_level() { return --depth_ >= 0; }

  int depth_ = 0;
};

/// The serializer escapes only C0 controls. C1 controls and bidirectional overrides also affect a
/// terminal. They can occur only inside strings, where an escape has the same value.
std::string escape_non_ascii_controls(std::string text) {
  const auto is_ascii = [](unsigned char byte) { return byte < 0x7F; };
  if (std::ranges::all_of(text, is_ascii)) return text;
  std::string escaped;
  for_each_character(text, [&](Character character, std::string_view bytes) {
    if (character.code >= 0x7F && is_control_character(character.code)) {
      const auto quoted = json(bytes).dump(-1, ' ', /*ensure_ascii=*/true);
      escaped.append(quoted, 1, quoted.size() - 2);
    } else {
      escaped += bytes;
    }
  });
  return escaped;
}

}  // namespace

std::string dump_json(const json& value, int indent) {
  return escape_non_ascii_controls(value.dump(indent, ' ', false, json::error_handler_t::replace));
}

std::string dump_json(const nlohmann::ordered_json& value, int indent) {
  return escape_non_ascii_controls(value.dump(indent, ' ', false, json::error_handler_t::replace));
}

json parse_json(std::string_view text) {
  require_utf8(text);
  try {
    json root;
    DepthLimitedBuilder builder(root);
    if (json::sax_parse(text.begin(), text.end(), &builder)) return root;
    throw Error(fmt::format("JSON is nested more than {} deep", max_nesting_depth));
  } catch (const json::exception& error) {
    // Strip the library's error code, its position and the input that it quotes.
    std::string_view reason = error.what();
    if (const auto offset = reason.find(" - "); offset != std::string_view::npos) {
      reason.remove_prefix(offset + 3);
    }
    throw Error(fmt::format("this record is not valid JSON: {}",
                            reason.substr(0, reason.find("; last read"))));
  }
}

Row make_row(const json& object, std::span<const Field> fields) {
  if (!object.is_object()) throw Error("expected one JSON object on this line");
  std::vector<std::string> keys;
  std::vector<const json*> values;
  for (const auto& [key, value] : object.items()) {
    if (value.is_null()) continue;
    keys.push_back(key);
    values.push_back(&value);
  }
  const ColumnMap layout(fields, keys);
  if (const auto* field = layout.find_missing_field(keys.size())) {
    throw Error(fmt::format("missing required key '{}'", field->names.front()));
  }
  return layout.make_row([&](const Field& field, std::size_t column) {
    const auto& value = *values[column];
    if (field.is_version && value.is_number_float()) {
      throw Error(fmt::format("put '{}' in quotes: as a number, 1.10 is 1.1", keys[column]));
    }
    return value.is_string() ? value.get<std::string>() : value.dump();
  });
}

Row parse_json_row(std::string_view object, std::span<const Field> fields) {
  return make_row(parse_json(object), fields);
}

}  // namespace vulnlore::formats
