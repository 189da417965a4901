#include <fmt/format.h>

#include <map>

#include "e2e/project_fixture.hpp"

namespace vulnlore::testing {
namespace {

using Files = std::map<std::string, std::string>;

const std::string unfixed_source = replace_all(parser_source, bounds_check, "");

class RevertedFixTest : public ProjectFixture {
 protected:
  /// Commits `files` on a new branch from main, after running `command` there.
  void commit_on_branch(const Files& files, const std::string& command = "true") {
    repository_.run_git("checkout -qfB topic main");
    run_command(command);
    repository_.commit_files("Work", files);
  }

  ProcessResult run_gate(const std::string& flags = "") const {
    return scratch_.run_shell("vulnlore scan r --since main --fail-on reverted-fix " + flags);
  }

  int get_gate_status(const Files& files, const std::string& flags = "") {
    commit_on_branch(files);
    return run_gate(flags).status;
  }

  int replace_check(const std::string& replacement) {
    return get_gate_status(
        {{"net/parse.c", replace_all(parser_source, bounds_check, replacement)}});
  }

  /// Commits `before` and then `after` as `path` on main, and returns the second commit.
  std::string commit_fix(const std::string& message, const std::string& path,
                         const std::string& before, const std::string& after) {
    repository_.run_git("checkout -qf main");
    repository_.commit_files("Add " + path, {{path, before}});
    return repository_.commit_files(message, {{path, after}});
  }

  /// Returns the gate's status for the revert of a commit with `message` that adds a bounds check.
  int revert_commit_with_message(const std::string& message) {
    const auto path = fmt::format("copy{}.c", ++file_count_);
    commit_fix(message, path, unfixed_source, parser_source);
    return get_gate_status({{path, unfixed_source}});
  }

  int file_count_ = 0;
};

TEST_F(RevertedFixTest, FailsForDisabledCheck) {
  EXPECT_EQ(replace_check("/*\n" + bounds_check + "*/\n"), 1);
  EXPECT_EQ(replace_check("#if 0\n" + bounds_check + "#endif\n"), 1);
}

TEST_F(RevertedFixTest, FailsForCheckInsidePythonString) {
  const std::string guard = "    if '..' in path:\n        raise ValueError(path)\n";
  const auto make_source = [](const std::string& check) {
    return "def read(path):\n    path = path.strip()\n" + check + "    return open(path).read()\n";
  };
  commit_fix("Fix a path traversal", "a.py", make_source(""), make_source(guard));
  EXPECT_EQ(get_gate_status({{"a.py", make_source("    '''\n" + guard + "    '''\n")}}), 1);
}

TEST_F(RevertedFixTest, PassesStricterCheck) {
  for (const auto* check : {"if (size > length - offset) {\nreturn -1;\n}\n",
                            "if (size > length - offset || is_odd(size)) return -1;\n",
                            "if (!size || size > length - offset) return -1;\n",
                            "if (size > length - offset) {\nlog_error(size);\nreturn -1;\n}\n"}) {
    EXPECT_EQ(replace_check(check), 0) << check;
  }
}

TEST_F(RevertedFixTest, FailsForWeakerCheck) {
  for (const auto* check :
       {"if (size > length - offset && is_strict) return -1;\n",
        "if (0 && size > length - offset) return -1;\n", "if (size > length + offset) return -1;\n",
        "if (size > length - offset) log_error(size);\n"}) {
    EXPECT_EQ(replace_check(check), 1) << check;
  }
}

TEST_F(RevertedFixTest, FailsForAlternativeInAcceptingCondition) {
  const auto make_source = [](const std::string& condition) {
    return "function allow(user) {\n  log(user);\n" +
           (condition.empty() ? "" : "  if (" + condition + ")\n") + "  return true;\n}\n";
  };
  commit_fix("Fix an authorization bypass", "a.js", make_source(""), make_source("user.admin"));
  EXPECT_EQ(get_gate_status({{"a.js", make_source("user.admin || user.guest")}}), 1);
}

TEST_F(RevertedFixTest, FailsForCheckMovedToUnusedFunction) {
  EXPECT_EQ(get_gate_status(
                {{"net/parse.c", unfixed_source + "int unused(void) {\n" + bounds_check + "}\n"}}),
            1);
}

TEST_F(RevertedFixTest, FailsAfterLineWasWrapped) {
  repository_.commit_files("Format",
                           {{"net/parse.c", replace_all(parser_source, ") return", ")\nreturn")}});
  EXPECT_EQ(replace_check(""), 1);
}

TEST_F(RevertedFixTest, FailsAfterVariableWasRenamed) {
  repository_.commit_files("Rename", {{"net/parse.c", replace_all(parser_source, "offset", "at")}});
  EXPECT_EQ(get_gate_status({{"net/parse.c", replace_all(unfixed_source, "offset", "at")}}), 1);
}

TEST_F(RevertedFixTest, FailsAfterFunctionMovedToExistingFile) {
  repository_.run_git("rm -q net/parse.c");
  repository_.commit_files("Merge the files", {{"size.c", getters_source + parser_source}});
  EXPECT_EQ(get_gate_status({{"size.c", getters_source + unfixed_source}}), 1);
}

TEST_F(RevertedFixTest, FailsWhenFunctionAndFileAreRenamed) {
  commit_on_branch({{"frame.c", replace_all(parser_source, "parse", "decode")}}, "git rm -qr net");
  EXPECT_EQ(run_gate().status, 0);
  commit_on_branch({{"frame.c", replace_all(unfixed_source, "parse", "decode")}}, "git rm -qr net");
  EXPECT_THAT(run_gate().out, HasSubstr("in 'decode' at 'frame.c:5'"));
}

TEST_F(RevertedFixTest, FailsWhenFileMovesToUnscannedPath) {
  for (const std::string path : {"tests/frame.c", "third_party/frame.c", "frame.txt"}) {
    commit_on_branch({{path, unfixed_source}}, "git rm -qr net");
    const auto result = run_gate();
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, HasSubstr("Takes '" + path + "' out of the scan"));
  }
}

TEST_F(RevertedFixTest, FailsForRestoredLineThatFixDeleted) {
  const std::string safe = "int run(void) {\n  prepare();\n  return serve();\n}\n";
  const auto unsafe = replace_all(safe, "  return", "  enable_debug_shell();\n  return");
  commit_fix("Fix CVE-2020-0001", "run.c", unsafe, safe);
  commit_on_branch({{"run.c", unsafe}});
  EXPECT_THAT(run_gate().out, HasSubstr("in 'run' at 'run.c:3': 'enable_debug_shell();'"));
  EXPECT_EQ(get_gate_status({{"run.c", replace_all(unsafe, "enable_debug_shell", "log_start")}}),
            0);
}

TEST_F(RevertedFixTest, FailsForRestoredOrderOfStatements) {
  const std::string unsafe = "int get(node *n) {\n  release(n);\n  log_name(n->name);\n}\n";
  commit_fix("Fix a use-after-free", "get.c", unsafe,
             "int get(node *n) {\n  log_name(n->name);\n  release(n);\n}\n");
  EXPECT_EQ(get_gate_status({{"get.c", unsafe}}), 1);
}

TEST_F(RevertedFixTest, FailsForListedFixOfConfigurationFile) {
  const std::string unsafe = "[server]\ndebug = true\nport = 80\n";
  const auto fix = commit_fix("Tune", "app.ini", unsafe, replace_all(unsafe, "true", "false"));
  scratch_.write_file("fixes.csv", "commit\n" + fix + '\n');
  EXPECT_EQ(get_gate_status({{"app.ini", unsafe}}), 0);
  EXPECT_THAT(run_gate("--fixes fixes.csv").out, HasSubstr("at 'app.ini:2': 'debug = false'"));
}

TEST_F(RevertedFixTest, ClassifiesFixWithoutSecurityTerm) {
  EXPECT_EQ(revert_commit_with_message("Validate the packet length to prevent a crash"), 1);
  EXPECT_EQ(revert_commit_with_message("Return early from the parser"), 0);
}

TEST_F(RevertedFixTest, ReadsEntireMessage) {
  EXPECT_EQ(revert_commit_with_message("Tidy\n\n" + std::string(900, '.') + " CVE-2020-0001"), 1);
}

TEST_F(RevertedFixTest, PassesReappliedFix) {
  repository_.commit_files("Revert \"Fix a heap overflow\"", {{"net/parse.c", unfixed_source}});
  EXPECT_EQ(replace_check(bounds_check), 0);
}

TEST_F(RevertedFixTest, FailsClosedInBloblessClone) {
  EXPECT_EQ(replace_check(""), 1);
  repository_.run_git("config uploadpack.allowFilter true");
  repository_.run_git("clone -q --filter=blob:none file://$PWD ../blobless");
  EXPECT_THAT(run_command("vulnlore scan ../blobless --since HEAD~ --fail-on reverted-fix", 2).err,
              HasSubstr("shallow or partial"));
}

TEST_F(RevertedFixTest, ReportsEveryLineOfLargeFix) {
  const auto make_source = [](std::string_view function) {
    std::string source = "void fill(int *out) {\n";
    for (int i = 0; i < 10'000; ++i) source += fmt::format("  out[{0}] = {1}({0});\n", i, function);
    return source + "}\n";
  };
  commit_fix("Fix CVE-2020-0001", "fill.c", make_source("read"), make_source("read_checked"));
  commit_on_branch({{"fill.c", make_source("read")}});
  EXPECT_THAT(run_gate().out, HasSubstr("10,000 lines of security fix"));
}

}  // namespace
}  // namespace vulnlore::testing
