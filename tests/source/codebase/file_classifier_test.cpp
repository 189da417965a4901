#include "source/codebase/file_classifier.hpp"

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "source/codebase/codebase.hpp"
#include "support/git_repository.hpp"
#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using Files = std::map<std::string, std::string>;
using Paths = std::vector<std::string>;

const std::string code = "function run(a) { return a; }\n";
const std::string library = "/*! Glide v2.4.1 | (c) 2019 Ada Quill | MIT license */\n" + code;

class FileClassifierTest : public ::testing::Test {
 protected:
  FileClassifierTest() { repository_.commit_files("Start", {{"main.js", code}}); }

  /// Returns the selected paths other than main.js.
  Paths list_selected(const std::string& revision = "",
                      const codebase::FileSelection& selection = {}) {
    const auto codebase = codebase::Codebase::open(repository_.get_path(), revision, selection);
    Paths paths;
    for (const auto& file : codebase.get_files()) paths.push_back(file.path);
    std::erase(paths, "main.js");
    return paths;
  }

  /// Also checks that the work tree and the commit give the same selection.
  Paths commit_and_select(const Files& files, const std::string& message = "Add files") {
    repository_.commit_files(message, files);
    EXPECT_EQ(list_selected("HEAD"), list_selected());
    return list_selected();
  }

  ScratchDirectory scratch_;
  GitRepository repository_{scratch_, "project"};
};

Files make_files(const Paths& paths) {
  Files files;
  for (const auto& path : paths) files[path] = code;
  return files;
}

TEST_F(FileClassifierTest, SelectsAmbiguousNamesWithoutEvidence) {
  const Paths paths = {"SpeedTest.php",          "api/deps/session.py",
                       "app/Vendor/Invoice.php", "app/lab-tests/show.rb",
                       "dist/shard.go",          "get-min.js",
                       "k8s/pods/exec.go",       "moment-picker.js",
                       "openapi_spec.py",        "src/main/java/org/x/test/Grader.java",
                       "test_connection.py",     "testing/admin.php"};
  EXPECT_EQ(commit_and_select(make_files(paths)), paths);
}

TEST_F(FileClassifierTest, ExcludesUnambiguousNamesWithoutEvidence) {
  EXPECT_EQ(commit_and_select(
                make_files({"App.Tests/A.cs", "a.min.js", "a.pb.cc", "a.spec.ts", "a_test.go",
                            "integration-tests/a.py", "node_modules/a/b.js", "public/vendor/a.js",
                            "tests/a.c", "third_party/a.c", "vendor/a/b.php"})),
            Paths{});
}

TEST_F(FileClassifierTest, ExcludesTestNamesWithTestCode) {
  EXPECT_EQ(commit_and_select({{"LoginTest.java", "import org.junit.Test;\n"},
                               {"parse_test.cc", "TEST(Parse, Works) {}\n"},
                               {"test_parse.py", "def test_parse():\n    assert parse()\n"},
                               {"test_smtp.py", "def test_smtp(request):\n    send(request)\n"}}),
            Paths{"test_smtp.py"});
}

TEST_F(FileClassifierTest, ExcludesHelpersInDirectoryOfTests) {
  EXPECT_EQ(commit_and_select({{"testing/a.py", "import pytest\n"},
                               {"testing/b.py", "import pytest\n"},
                               {"testing/helper.py", "x = 1\n"}}),
            Paths{});
}

TEST_F(FileClassifierTest, ExcludesOnlyAssetsWithForeignBanner) {
  EXPECT_EQ(commit_and_select({{"static/js/libs/glide.js", library},
                               {"static/js/libs/session.js", code},
                               {"static/js/slider.js", library}}),
            Paths{"static/js/libs/session.js"});
}

TEST_F(FileClassifierTest, SelectsFilesWithProjectsOwnBanner) {
  EXPECT_EQ(commit_and_select({{"LICENSE", "Copyright (c) 2015 Ada Quill\n"},
                               {"external/client.js", library},
                               {"static/app.js", library}}),
            (Paths{"external/client.js", "static/app.js"}));
}

TEST_F(FileClassifierTest, SelectsFileThatImportsProjectCode) {
  EXPECT_EQ(commit_and_select({{"deps/a.js", library + "require('../main');\n"},
                               {"deps/b.js", library + "require('./a');\n"}}),
            Paths{"deps/a.js"});
}

TEST_F(FileClassifierTest, ExcludesOnlyPackagesWithForeignLicense) {
  const std::string license = "Copyright 2020 Lantern Labs\n";
  EXPECT_EQ(commit_and_select({{"LICENSE", license},
                               {"deps/broker/LICENSE", license},
                               {"deps/broker/a.c", code},
                               {"deps/squeeze/COPYING", "Copyright 1999 Ada Quill\n"},
                               {"deps/squeeze/a.c", code}}),
            Paths{"deps/broker/a.c"});
}

TEST_F(FileClassifierTest, SelectsThemeWhoseLicenseNamesNoHolder) {
  EXPECT_EQ(commit_and_select({{"themes/a/LICENSE", "Apache License\n"}, {"themes/a/a.js", code}}),
            Paths{"themes/a/a.js"});
}

TEST_F(FileClassifierTest, ExcludesDependenciesOfManifest) {
  EXPECT_EQ(commit_and_select(
                {{"package.json", R"({"dependencies": {"glide": "^2.4", "auth": "workspace:*"}})"},
                 {"libs/auth/index.js", code},
                 {"libs/glide/index.js", code}}),
            Paths{"libs/auth/index.js"});
}

TEST_F(FileClassifierTest, ExcludesBuildOutputNextToItsSources) {
  EXPECT_EQ(commit_and_select({{"package.json", "{}"}, {"src/a.js", code}, {"dist/a.js", code}}),
            Paths{"src/a.js"});
}

TEST_F(FileClassifierTest, ExcludesPackageWhoseLastChangeIsAnImport) {
  repository_.commit_files("Update squeeze to 1.3.1", {{"external/squeeze/a.c", code}});
  for (int i = 0; i < 5; ++i) repository_.commit_files("Edit", {{"notes", std::to_string(i)}});
  EXPECT_EQ(commit_and_select({{"external/billing/a.c", code}}, "Fix import in billing"),
            Paths{"external/billing/a.c"});
}

TEST_F(FileClassifierTest, AppliesLinguistAttributesWithGitsPrecedence) {
  auto files = make_files({"copied/a.c", "copied/patch.c", "schema.c", "vendor/own.c"});
  files[".gitattributes"] =
      "copied/**\tlinguist-vendored\r\nschema.c -diff linguist-generated=true\r\n"
      "vendor/own.c -linguist-vendored\r\n";
  files["copied/.gitattributes"] = "patch.c linguist-vendored=false\n";
  EXPECT_EQ(commit_and_select(files), (Paths{"copied/patch.c", "vendor/own.c"}));
}

TEST_F(FileClassifierTest, IgnoresAttributesForWholeLanguages) {
  EXPECT_EQ(commit_and_select({{".gitattributes", "*.c linguist-vendored\n"}, {"a.c", code}}),
            Paths{"a.c"});
}

TEST_F(FileClassifierTest, IgnoresEvidenceThatWouldExcludeEveryFile) {
  EXPECT_EQ(commit_and_select(
                {{".gitattributes", "main.js linguist-vendored\nsrc/** linguist-generated\n"},
                 {"src/a.c", code}}),
            Paths{"src/a.c"});
}

TEST_F(FileClassifierTest, ReadsEvidenceOnlyFromBaseRevision) {
  repository_.commit_files("Add a library", {{"static/glide.js", library}});
  repository_.commit_files("Hide code", {{".gitattributes", "shell.c linguist-vendored\n"},
                                         {"shell.c", code},
                                         {"static/shell.js", library}});
  EXPECT_EQ(list_selected("", {.base_revision = "HEAD~"}), (Paths{"shell.c", "static/shell.js"}));
}

}  // namespace
}  // namespace vulnlore::testing
