#include "support/git_repository.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/date.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace vulnlore::testing {

GitRepository::GitRepository(const ScratchDirectory& scratch, std::string name)
    : scratch_(scratch), name_(std::move(name)) {
  std::filesystem::create_directories(get_path());
  set_year(2015);
  run_git("init -q -b main");
}

std::string GitRepository::run_git(const std::string& arguments) const {
  const auto result =
      scratch_.run_shell(fmt::format("cd {0} && GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_DATE='{1} "
                                     "+0000' GIT_COMMITTER_DATE='{1} +0000' "
                                     "git -c user.name=Test -c user.email=test@example.org {2}",
                                     quote_for_shell(name_), time_, arguments));
  if (result.status != 0)
    throw Error(fmt::format("git {}: {}{}", arguments, result.out, result.err));
  return std::string(trim_whitespace(result.out));
}

std::string GitRepository::commit_files(const std::string& message,
                                        const std::map<std::string, std::string>& files) {
  for (const auto& [file, text] : files) scratch_.write_file(name_ + '/' + file, text);
  time_ += seconds_per_day;
  run_git("add -A");
  run_git("commit -q --allow-empty -m " + quote_for_shell(message));
  return run_git("rev-parse HEAD");
}

std::string GitRepository::merge_branch(const std::string& branch) {
  time_ += seconds_per_day;
  run_git("merge -q --no-ff --no-edit " + branch);
  return run_git("rev-parse HEAD");
}

void GitRepository::set_year(int year) { time_ = get_year_start(year) + 10 * seconds_per_day; }

}  // namespace vulnlore::testing
