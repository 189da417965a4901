#include "base/atomic_output.hpp"

#include "support/helpers.hpp"
#include "support/scratch_directory.hpp"

namespace vulnlore {
namespace {

namespace fs = std::filesystem;

TEST(AtomicOutputTest, ReplacesFileOnCommitWithSamePermissions) {
  const testing::ScratchDirectory scratch;
  scratch.write_file("out/rows", "old");
  fs::permissions(scratch / "out/rows", fs::perms::owner_read | fs::perms::owner_write);
  AtomicOutput(scratch / "out/rows").write("abandoned");
  AtomicOutput output(scratch / "out/rows");
  output.write("new");
  EXPECT_EQ(scratch.read_file("out/rows"), "old");
  output.commit();
  EXPECT_EQ(scratch.run_shell("ls out; cat out/rows; stat -c ' %a' out/rows").out,
            "rows\nnew 600\n");
}

TEST(AtomicOutputTest, LeavesFileUnchangedWithoutCommit) {
  const testing::ScratchDirectory scratch;
  scratch.write_file("out", "old");
  {
    AtomicOutput abandoned(scratch / "out");
    abandoned.write("half");
  }
  EXPECT_EQ(scratch.run_shell("ls && cat out").out, "out\nold");
}

}  // namespace
}  // namespace vulnlore
