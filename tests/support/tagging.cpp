#include "support/tagging.hpp"

#include <random>
#include <vector>

#include "base/text.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {

std::filesystem::path get_tiny_encoder_path(const std::string& family) {
  return get_source_path("tests/fixtures/encoders") / family;
}

std::string make_synthetic_reports(std::size_t count, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  const auto choose_randomly = [&](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  std::string text;
  const auto append_words = [&](const std::string& words, std::string_view tag) {
    for (const auto word : split_text(words, ' '))
      text.append(word).append(" ").append(tag) += '\n';
  };
  for (std::size_t index = 0; index < count; ++index) {
    if (index > 0) text += '\n';
    append_words(choose_randomly({"A flaw in", "An overflow was found in", "Versions of the"}),
                 "O");
    if (index % 4 != 3) {
      append_words(choose_randomly({"Quill Server", "Lantern", "Orbit", "Maple DB"}), "SN");
      append_words(choose_randomly({"before 2.7.10", "1.0 through 3.4", "9.8", "before 6.2"}),
                   "SV");
    }
    append_words(
        choose_randomly({"allows remote attackers to read files .", "plugin .", "input !"}), "O");
  }
  return text;
}

}  // namespace vulnlore::testing
