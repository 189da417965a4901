#include "support/rows.hpp"

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace vulnlore::testing {

std::vector<std::string> extract_fields(std::string_view json_lines,
                                        std::initializer_list<std::string_view> names) {
  std::vector<std::string> rows;
  for (const auto line : split_text(json_lines, '\n')) {
    if (line.empty()) continue;
    const auto object = nlohmann::json::parse(line);
    auto& row = rows.emplace_back();
    for (const auto name : names) {
      const auto& value = object.at(name);
      row.append(value.is_string() ? value.get<std::string>() : value.dump()).push_back(' ');
    }
    row.pop_back();
  }
  return rows;
}

}  // namespace vulnlore::testing
