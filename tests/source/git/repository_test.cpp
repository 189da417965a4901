#include "source/git/repository.hpp"

#include "source/git/history.hpp"
#include "source/git/lookup.hpp"
#include "source/git/refs.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::git {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using vulnlore::testing::get_error_message;
using vulnlore::testing::HasSubstr;

/// A repository `r` with four commits, from which the tests derive different clone layouts.
class RepositoryTest : public ::testing::Test {
 protected:
  RepositoryTest() {
    for (const std::string text : {"0", "1", "2", "3"}) {
      commits.push_back(ObjectId::from_hex(fixture.commit_files(text, {{"src/a.c", text}})));
    }
  }

  static std::size_t count_commits(const Repository& repository) {
    return CommitLog().add_commits(repository, *repository.find_head(), [](auto) { return true; });
  }

  vulnlore::testing::ScratchDirectory scratch;
  vulnlore::testing::GitRepository fixture{scratch, "r"};
  std::vector<ObjectId> commits;
};

TEST_F(RepositoryTest, ReadsLinkedWorkTreeOfShallowClone) {
  fixture.run_git("clone -q --depth 3 file://$PWD ../shallow");
  fixture.run_git("-C ../shallow worktree add -q --detach ../linked HEAD~1");
  fixture.run_git("-C ../linked mv src/a.c b.c");
  const auto linked = Repository::open(scratch / "linked");
  EXPECT_EQ(linked.find_head(), commits[2]);
  EXPECT_THAT(linked.list_tracked_paths(), ElementsAre("b.c"));
  EXPECT_TRUE(linked.is_shallow());
  EXPECT_EQ(count_commits(linked), 2);
  EXPECT_EQ(find_merge_base(linked, commits[3], linked.resolve_revision("HEAD~1")), commits[1]);
}

TEST_F(RepositoryTest, DoesNotCacheGraftedHistory) {
  setenv("XDG_CACHE_HOME", (scratch / "cache").c_str(), 1);
  storage::Cache cache(true);
  const auto count_logged_commits = [&] {
    HistoryWalker history(
        Repository::open(fixture.get_path()), cache, [](auto) { return true; }, "");
    history.follow_files(commits[3], {});
    history.save_to_cache();
    return history.get_log().commits.size();
  };
  const auto grafts = scratch.write_file("r/.git/info/grafts", commits[2].to_hex() + '\n');
  EXPECT_EQ(count_logged_commits(), 2);
  fs::remove(grafts);
  EXPECT_EQ(count_logged_commits(), 4);
}

TEST_F(RepositoryTest, ReadsCommitWithoutEmail) {
  scratch.write_file(
      "commit", "tree " + fixture.run_git("rev-parse HEAD:") + "\nparent " + commits[1].to_hex() +
                    "\nauthor Importer 5 +0000\ncommitter Importer 7 +0000\n\nImport\n");
  const auto id =
      ObjectId::from_hex(fixture.run_git("hash-object -t commit -w --literally ../commit"));
  const auto repository = Repository::open(fixture.get_path());
  const auto commit = repository.read_commit(id);
  EXPECT_EQ(commit.time, 7);
  EXPECT_EQ(commit.message, "Import\n");
  EXPECT_THAT(commit.parents, ElementsAre(commits[1]));
  EXPECT_EQ(find_merge_base(repository, commits[3], id), commits[1]);
}

TEST_F(RepositoryTest, IgnoresEmptyGitDirectory) {
  fs::create_directory(fixture.get_path() / "src/.git");
  EXPECT_EQ(Repository::discover(fixture.get_path() / "src")->get_work_tree(),
            fs::canonical(fixture.get_path()));
}

TEST_F(RepositoryTest, ReadsAlternatesAndCompatibleExtensions) {
  fixture.run_git("clone -q --shared . ../borrower");
  for (const std::string setting :
       {"core.repositoryFormatVersion 1", "extensions.refStorage files",
        "extensions.submodulePathConfig true", "extensions.preciousObjects true"}) {
    fixture.run_git("-C ../borrower config " + setting);
  }
  EXPECT_EQ(count_commits(Repository::open(scratch / "borrower")), 4);
}

TEST_F(RepositoryTest, RejectsReftableWithMigrationCommand) {
  fixture.run_git("refs migrate --ref-format=reftable");
  EXPECT_THAT(get_error_message([&] { Repository::open(fixture.get_path()); }),
              HasSubstr("git refs migrate --ref-format=files"));
  fixture.run_git("refs migrate --ref-format=files");
  EXPECT_EQ(count_commits(Repository::open(fixture.get_path())), 4);
}

TEST_F(RepositoryTest, RejectsSha256WithConversionCommand) {
  fixture.run_git("init -q --object-format=sha256 ../sha256");
  EXPECT_THAT(get_error_message([&] { Repository::open(scratch / "sha256"); }),
              HasSubstr("SHA-256 repositories can't be read; `git fast-export"));
}

TEST_F(RepositoryTest, ListsOnlyRefsThatPeelToCommits) {
  fixture.run_git("tag -a v1 -m v1 HEAD~1");
  fixture.run_git("tag -a tree -m tree 'HEAD^{tree}'");
  fixture.run_git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/gone");
  const auto refs = list_branches_and_tags(Repository::open(fixture.get_path()));
  ASSERT_EQ(refs.size(), 2);
  EXPECT_EQ(refs[1].name, "v1");
  EXPECT_EQ(refs[1].commit, commits[2]);
}

}  // namespace
}  // namespace vulnlore::git
