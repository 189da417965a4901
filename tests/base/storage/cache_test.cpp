#include "base/storage/cache.hpp"

#include <cstdlib>
#include <random>

#include "base/files.hpp"
#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore {
namespace {

namespace fs = std::filesystem;

class CacheTest : public ::testing::Test {
 protected:
  CacheTest() { setenv("XDG_CACHE_HOME", scratch_.get_path().c_str(), 1); }

  static std::string make_random_bytes(unsigned seed, std::size_t size) {
    std::mt19937 random(seed);
    std::string bytes(size, '\0');
    for (auto& byte : bytes) byte = static_cast<char>(random());
    return bytes;
  }

  testing::ScratchDirectory scratch_;
  std::string file_ = "vulnlore/derived/cache.sqlite";
};

TEST_F(CacheTest, PersistsEntriesWithOwnerOnlyPermissions) {
  storage::Cache(true).store("key", "value");
  EXPECT_EQ(storage::Cache(true).find("key"), "value");
  EXPECT_EQ(storage::Cache(true).find("other"), std::nullopt);
  EXPECT_EQ(storage::Cache(false).find("key"), std::nullopt);
  EXPECT_EQ(fs::status(scratch_ / "vulnlore").permissions(), fs::perms::owner_all);
}

TEST_F(CacheTest, EvictsOldestEntriesOverCapacity) {
  constexpr std::size_t capacity = 1 << 20;
  for (unsigned i = 0; i < 100; ++i)
    storage::Cache(true, capacity).store(std::to_string(i), make_random_bytes(i, 30'000));
  EXPECT_EQ(storage::Cache(true).find("0"), std::nullopt);
  EXPECT_EQ(storage::Cache(true).find("99"), make_random_bytes(99, 30'000));
  EXPECT_LT(fs::file_size(scratch_ / file_), 2 * capacity);
}

TEST_F(CacheTest, IgnoresAndRebuildsCorruptFile) {
  const auto value = make_random_bytes(1, 40'000);
  storage::Cache(true).store("key", value);
  const auto original = scratch_.read_file(file_);
  for (std::size_t offset = 0; offset < original.size(); offset += 1999) {
    auto corrupt = original;
    corrupt[offset] = static_cast<char>(~corrupt[offset]);
    scratch_.write_file(file_, corrupt);
    EXPECT_EQ(storage::Cache(true).find("key").value_or(value), value) << offset;
  }
  scratch_.write_file(file_, make_random_bytes(2, 5000));
  EXPECT_EQ(storage::Cache(true).find("key"), std::nullopt);
  storage::Cache(true).store("key", "rebuilt");
  EXPECT_EQ(storage::Cache(true).find("key"), "rebuilt");
}

}  // namespace
}  // namespace vulnlore
