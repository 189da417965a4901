#include "source/git/line_diff.hpp"

#include <algorithm>
#include <string>

#include "base/hash.hpp"
#include "source/git/library.hpp"

namespace vulnlore::git {
namespace {

constexpr std::size_t stride = 256;

/// Removes common leading and trailing lines from `a` and `b`, which libgit2 would hash twice
/// although most changes affect few lines. Returns the number of leading lines removed.
std::uint32_t trim_common_lines(std::string_view& a, std::string_view& b) {
  auto min_size = std::min(a.size(), b.size());
  std::size_t prefix_size = 0;
  while (prefix_size + stride <= min_size &&
         a.substr(prefix_size, stride) == b.substr(prefix_size, stride))
    prefix_size += stride;
  prefix_size = a.substr(0, prefix_size).rfind('\n') + 1;
  const auto line_count = std::ranges::count(a.substr(0, prefix_size), '\n');
  a.remove_prefix(prefix_size);
  b.remove_prefix(prefix_size);

  min_size -= prefix_size;
  std::size_t suffix_size = 0;
  while (suffix_size + stride <= min_size &&
         a.substr(a.size() - suffix_size - stride, stride) ==
             b.substr(b.size() - suffix_size - stride, stride)) {
    suffix_size += stride;
  }
  if (const auto line_end = a.find('\n', a.size() - suffix_size);
      line_end != std::string_view::npos) {
    suffix_size = a.size() - line_end - 1;
    a.remove_suffix(suffix_size);
    b.remove_suffix(suffix_size);
  }
  return line_count;
}

std::uint64_t hash_non_whitespace(std::string_view line) {
  constexpr std::uint64_t multiplier = 0x9E3779B97F4A7C15;
  std::uint64_t hash = 0;
  for (const unsigned char byte : line) hash = byte > ' ' ? (hash + byte) * multiplier : hash;
  return hash;
}

/// Replaces each line of `text` with a short hash. libgit2 computes the SHA-1 of its inputs, and
/// its own whitespace-insensitive mode is three times slower.
std::string hash_lines(std::string_view text, Whitespace whitespace) {
  std::string digest;
  while (!text.empty()) {
    const auto line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    const auto hash =
        whitespace == Whitespace::ignored ? hash_non_whitespace(line) : hash_bytes(line);
    // Setting the high bit ensures that no hash byte is a newline.
    for (unsigned shift = 29; shift < 64; shift += 7)
      digest += static_cast<char>((hash >> shift) | 0x80U);
    digest += '\n';
  }
  return digest;
}

std::vector<Hunk> compute_hunks(std::string_view before, std::string_view after) {
  git_diff_options options = GIT_DIFF_OPTIONS_INIT;
  options.context_lines = 0;
  options.flags = GIT_DIFF_FORCE_TEXT;
  const auto append_hunk = [](const git_diff_delta*, const git_diff_hunk* hunk, void* hunks) {
    // Git's line numbers are one-based, and an empty range has the number of the preceding line.
    const auto to_zero_based = [](int line, int count) -> std::uint32_t {
      return count > 0 ? line - 1 : line;
    };
    static_cast<std::vector<Hunk>*>(hunks)->push_back(
        {to_zero_based(hunk->old_start, hunk->old_lines),
         static_cast<std::uint32_t>(hunk->old_lines),
         to_zero_based(hunk->new_start, hunk->new_lines),
         static_cast<std::uint32_t>(hunk->new_lines)});
    return 0;
  };
  std::vector<Hunk> hunks;
  check_status(git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(),
                                nullptr, &options, nullptr, nullptr, append_hunk, nullptr, &hunks),
               "cannot diff two versions of a file");
  return hunks;
}

}  // namespace

std::vector<Hunk> diff_lines(std::string_view before, std::string_view after,
                             Whitespace whitespace) {
  initialize_libgit2();
  const auto trimmed_line_count = trim_common_lines(before, after);

  auto hunks = compute_hunks(hash_lines(before, whitespace), hash_lines(after, whitespace));
  for (auto& hunk : hunks) {
    hunk.old_start += trimmed_line_count;
    hunk.new_start += trimmed_line_count;
  }
  return hunks;
}

}  // namespace vulnlore::git
