#pragma once

#include <string>
#include <vector>

#include "base/text.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"
#include "support/rows.hpp"

namespace vulnlore::testing {

using Rows = std::vector<std::string>;

inline const std::string bounds_check = "    if (size > length - offset) return -1;\n";
inline const std::string parser_source =
    R"(int parse(const unsigned char *packet, size_t length, char *out) {
  size_t offset = 0;
  while (offset + 2 < length) {
    size_t size = packet[offset] << 8 | packet[offset + 1];
)" + bounds_check +
    R"(    memcpy(out + offset, packet + offset + 2, size);
    offset += size;
  }
  return 0;
}
)";
inline const std::string getters_source =
    "int width(void) { return w; }\nint height(void) { return h; }\n";
inline const std::string marks_file_name = ".vulnlore-marks.jsonl";

/// A repository with a security fix in `net/parse.c`. Commands run in its work tree.
class ProjectFixture : public ::testing::Test {
 protected:
  ProjectFixture() {
    repository_.commit_files("start",
                             {{"net/parse.c", replace_all(parser_source, bounds_check, "")},
                              {"size.c", getters_source}});
    fix_commit_ = repository_.commit_files("Fix a heap overflow", {{"net/parse.c", parser_source}});
  }

  ProcessResult run_command(const std::string& command, int expected_status = 0) const {
    auto outcome = scratch_.run_shell("cd r && " + command);
    EXPECT_EQ(outcome.status, expected_status) << command << '\n' << outcome.err;
    return outcome;
  }
  Rows scan_rows(const std::string& flags, std::initializer_list<std::string_view> fields) const {
    return extract_fields(run_command("vulnlore scan --format jsonl " + flags).out, fields);
  }
  Rows list_marks(std::initializer_list<std::string_view> fields) const {
    return extract_fields(run_command("vulnlore mark --list --format jsonl").out, fields);
  }
  void write_project_file(const std::string& file, const std::string& text) const {
    scratch_.write_file("r/" + file, text);
  }

  ScratchDirectory scratch_;
  GitRepository repository_{scratch_, "r"};
  std::string fix_commit_;
};

}  // namespace vulnlore::testing
