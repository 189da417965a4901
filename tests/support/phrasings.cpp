#include "support/phrasings.hpp"

#include <fstream>

#include "base/text.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {

std::vector<Phrasing> load_phrasings() {
  constexpr std::string_view arrow = " => ";
  std::vector<Phrasing> result;
  std::ifstream lines(get_source_path("tests/fixtures/phrasings.txt"));
  for (std::string line; std::getline(lines, line);) {
    const auto offset = line.find(arrow);
    if (offset == std::string::npos) continue;
    const auto marked = replace_all(line.substr(0, offset), "\\n", "\n");
    auto text = marked;
    for (const auto* mark : {"‹", "›", "«", "»", "°"}) text = replace_all(text, mark, "");
    result.push_back({text, marked, line.substr(offset + arrow.size())});
  }
  return result;
}

}  // namespace vulnlore::testing
