#include "advisory/extract/quoted_output.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace vulnlore::extract {
namespace {

/// Whether `line` starts with a kernel log timestamp such as "[  137.148210]".
bool starts_with_timestamp(std::string_view line) {
  const auto end = line.find_first_not_of(" .0123456789", 1);
  return line.starts_with('[') && end != std::string_view::npos && line[end] == ']' &&
         line.substr(0, end).find('.') + 7 == end;
}

/// Whether `line` is a frame of a kernel, sanitizer, debugger, Java or Python stack trace.
bool is_stack_frame(std::string_view line) {
  return (line.contains("+0x") && line.contains("/0x")) ||
         (line.starts_with('#') && line.contains(" 0x")) ||
         (line.starts_with("at ") && line.ends_with(')') && line.contains(':')) ||
         (line.starts_with("File \"") && line.contains("\", line "));
}

bool is_log_line(std::string_view line) {
  // A line above this length is treated as a paragraph, even if it quotes a stack frame.
  constexpr std::size_t max_line_bytes = 250;
  constexpr std::array prefixes = {"BUG: ",
                                   "CPU: ",
                                   "Hardware name: ",
                                   "Workqueue: ",
                                   "Modules linked in:",
                                   "Call Trace:",
                                   "RIP: ",
                                   "RSP: ",
                                   "RAX: ",
                                   "Code: ",
                                   "Oops: ",
                                   "SUMMARY: AddressSanitizer"};
  const auto has_prefix = [&](const char* prefix) { return line.starts_with(prefix); };
  const bool is_sanitizer_line = line.starts_with("==") && line.size() > 2 && is_digit(line[2]);
  return starts_with_timestamp(line) ||
         (line.size() <= max_line_bytes &&
          (is_sanitizer_line || is_stack_frame(line) || std::ranges::any_of(prefixes, has_prefix)));
}

}  // namespace

void remove_quoted_output(Document& document) {
  constexpr std::string_view kernel_preamble =
      "In the Linux kernel, the following vulnerability has been resolved:";
  auto& words = document.words;
  if (words.empty()) return;
  const auto first_offset = words.front().bytes.begin;
  if (document.text.substr(first_offset).starts_with(kernel_preamble)) {
    std::erase_if(words, [&](const Word& word) {
      return word.bytes.begin >= first_offset + kernel_preamble.size();
    });
    return;
  }
  std::vector<Word> kept;
  std::size_t line_end = 0;
  bool is_in_log = false;
  // Each removed line increments the sentence index, so that no name or list spans the gap.
  std::size_t removed_line_count = 0;
  for (auto& word : words) {
    if (word.bytes.begin >= line_end) {
      line_end = std::min(document.text.find('\n', word.bytes.begin), document.text.size());
      const auto line = document.text.substr(word.bytes.begin, line_end - word.bytes.begin);
      is_in_log = !kept.empty() && is_log_line(trim_whitespace(line));
      removed_line_count += is_in_log ? 1 : 0;
    }
    word.sentence += removed_line_count;
    if (!is_in_log) kept.push_back(std::move(word));
  }
  words = std::move(kept);
}

}  // namespace vulnlore::extract
