#include "base/spill_buffer.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <future>
#include <string>

namespace vulnlore {
namespace {

TEST(SpillBufferTest, AcceptsAllOutputBeforeReaderStartsAndPreservesOrder) {
  std::array<int, 2> descriptors{};
  ASSERT_EQ(pipe(descriptors.data()), 0);
  SpillBuffer buffer(descriptors[1], std::chrono::milliseconds(10));
  std::string expected;
  for (int i = 0; i < 200'000; ++i) {
    const auto line = std::to_string(i) + '\n';
    ASSERT_TRUE(buffer.write(line));
    expected += line;
  }
  auto writer = std::async(std::launch::async, [&] {
    const bool is_flushed = buffer.flush();
    close(descriptors[1]);
    return is_flushed;
  });
  std::string received;
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = read(descriptors[0], chunk.data(), chunk.size())) > 0;) {
    received.append(chunk.data(), size);
  }
  close(descriptors[0]);
  EXPECT_TRUE(writer.get());
  EXPECT_TRUE(received == expected);
}

}  // namespace
}  // namespace vulnlore
