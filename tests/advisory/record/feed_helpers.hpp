#pragma once

#include <string>
#include <vector>

#include "advisory/record/reader.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore::record {

/// Formats `product` as "vendor|product: [>= 1, < 2][= 3]", with "?" appended if incomplete.
inline std::string format_affected(const Affected& product) {
  auto text = product.vendor + "|" + product.product + ": ";
  for (const auto& range : product.ranges) text += "[" + version::format_range(range) + "]";
  return product.incomplete ? text + "?" : text;
}

struct Feed {
  std::vector<Advisory> advisories;
  std::vector<std::string> errors;
  std::vector<std::string> ids;

  explicit Feed(const std::filesystem::path& input) {
    const auto store_advisory = [&](Advisory advisory) {
      ids.push_back(advisory.id);
      advisories.push_back(std::move(advisory));
    };
    read_advisories({&input, 1}, store_advisory,
                    [&](const Error& error) { errors.emplace_back(error.what()); });
  }
};

inline Advisory read_single_advisory(std::string_view name, std::string_view text) {
  const testing::ScratchDirectory scratch;
  const Feed feed(scratch.write_file(name, text));
  EXPECT_THAT(feed.errors, ::testing::IsEmpty());
  EXPECT_EQ(feed.advisories.size(), 1);
  return feed.advisories.at(0);
}

/// Formats the ranges of the only product in `record`, which must be named Gate.
inline std::string parse_and_format_ranges(const std::string& record) {
  const auto text = format_affected(read_single_advisory("a.json", record).affected.at(0));
  return text.substr(text.find("Gate: ") + 6);
}

}  // namespace vulnlore::record
