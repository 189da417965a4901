#include "base/encoding.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <ranges>
#include <vector>

namespace vulnlore {
namespace {

using namespace std::string_literals;

std::string decode_in_chunks(std::string_view bytes, std::size_t chunk_size) {
  const auto read_chunk = decode_stream([&] {
    const auto chunk = bytes.substr(0, chunk_size);
    bytes.remove_prefix(chunk.size());
    return std::string(chunk);
  });
  std::string text;
  for (auto chunk = read_chunk(); !chunk.empty(); chunk = read_chunk()) text += chunk;
  return text;
}

TEST(ToUtf8Test, DecodesWindowsEncodings) {
  EXPECT_EQ(to_utf8("\xEF\xBB\xBFna\xC3\xAFve"), "naïve");
  EXPECT_EQ(to_utf8("1 \x96 2 \x80 caf\xE9", windows_1252), "1 – 2 € café");
  EXPECT_EQ(to_utf8("\xFF\xFEx\0\x13\x20"s), "x–");
  EXPECT_EQ(to_utf8("\xFE\xFF\0x\x20\x13"s), "x–");
}

// Marks store hashes of decoded source text, so this mapping must never change.
TEST(ToUtf8Test, PreservesEveryByteAsLatin1) {
  EXPECT_EQ(to_utf8("\x81\x96\xE9"), "\u0081\u0096é");
}

TEST(ToUtf8Test, DropsOnlyInvalidBytes) {
  EXPECT_EQ(to_utf8("x\x81y\nz", windows_1252), "xy\nz");
  EXPECT_EQ(to_utf8("\xFF\xFEx\0\0\xD8y\0\0\xDCz\0"s), "xyz");
}

TEST(DecodeUnicodeTest, RemovesByteOrderMarkAndConvertsUtf16) {
  EXPECT_EQ(decode_unicode("\xEF\xBB\xBFx"), "x");
  EXPECT_EQ(decode_unicode("\xFF\xFEx\0\x13\x20"s), "x–");
}

TEST(DecodeUnicodeTest, PreservesInvalidBytes) { EXPECT_EQ(decode_unicode("é\x92"), "é\x92"); }

TEST(DecodeStreamTest, KeepsUtf8AfterLaterInvalidByte) {
  EXPECT_EQ(decode_in_chunks("café ab\x92 é", 6), "café ab\ufffd é");
}

TEST(DecodeStreamTest, KeepsWindows1252AfterLaterValidUtf8) {
  EXPECT_EQ(decode_in_chunks("\x93q\x94 \xC3\xA9 \xE9", 4), "“q” Ã© é");
}

RC_GTEST_PROP(DecodeStreamTest, IsIndependentOfChunkSizeForUtf8, ()) {
  const auto characters = *rc::gen::container<std::vector<std::string>>(
      rc::gen::element<std::string>("a", "\n", "é", "–", "😀"));
  const auto text = characters | std::views::join | std::ranges::to<std::string>();
  const std::string mark = *rc::gen::element<std::string>("", "\ufeff");
  RC_ASSERT(decode_in_chunks(mark + text, *rc::gen::inRange(1, 9)) == text);
}

TEST(ReplaceInvalidUtf8Test, ReplacesOnlyInvalidBytes) {
  EXPECT_EQ(replace_invalid_utf8("é/caf\xE9.c"), "é/caf\ufffd.c");
}

RC_GTEST_PROP(ReplaceInvalidUtf8Test, ReturnsValidUtf8, (const std::string& bytes)) {
  RC_ASSERT(!find_invalid_utf8(replace_invalid_utf8(bytes)).has_value());
}

}  // namespace
}  // namespace vulnlore
