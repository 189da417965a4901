#include "support/program.hpp"

#include <fmt/format.h>

#include "support/helpers.hpp"

namespace vulnlore::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

/// Returns "path:procedure" for each target of each call to `name`.
std::vector<std::string> find_targets(const std::map<std::string, std::string>& files,
                                      std::string_view name) {
  const auto program = make_program(files);
  std::vector<std::string> targets;
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    for (ir::ValueId id = 0; id < program.get_ir(file).values.size(); ++id) {
      if (program.get_ir(file).get_name(id) != name) continue;
      for (const auto& [target, probability] : program.get_targets({file, id})) {
        targets.push_back(
            fmt::format("{}:{}", program.get_files()[target.file].path,
                        format_procedure_name(program.get_ir(target.file), target.index)));
      }
    }
  }
  return targets;
}

TEST(ProgramTest, ResolvesJavaScriptImportsAndReexports) {
  EXPECT_THAT(find_targets({{"app.ts", "import {load as read} from './lib'; read(1);"},
                            {"lib/index.ts", "export * from './store.js';"},
                            {"lib/store.ts", "export const load = (id) => id;"},
                            {"other.ts", "export function load() {}"}},
                           "read"),
              ElementsAre("lib/store.ts:load"));
}

TEST(ProgramTest, ResolvesMethodOfCommonJsClass) {
  EXPECT_THAT(
      find_targets({{"a.js", "const Store = require('./b'); new Store().get(1);"},
                    {"b.js", "class A { get(x) {} }\nclass B { get(x) {} }\nmodule.exports = B;"}},
                   "get"),
      ElementsAre("b.js:B.get"));
}

TEST(ProgramTest, ResolvesPythonFieldThroughConstructor) {
  EXPECT_THAT(
      find_targets({{"app/db.py", "class Db:\n  def get(self, key): pass\n"},
                    {"app/views.py",
                     "from . import db\nclass View:\n  def __init__(self): self.a = db.Db()\n"
                     "  def show(self): self.a.get(1)\n"}},
                   "get"),
      ElementsAre("app/db.py:Db.get"));
}

TEST(ProgramTest, DoesNotTakePackageModuleForStandardModule) {
  EXPECT_THAT(find_targets({{"main.py", "import json\njson.loads(1)\n"},
                            {"util/__init__.py", ""},
                            {"util/json.py", "def loads(text): pass\n"}},
                           "loads"),
              IsEmpty());
}

TEST(ProgramTest, ResolvesJavaInterfaceToOverrides) {
  EXPECT_THAT(find_targets({{"A.java", "class A { void run() { store.get(\"k\"); } Store store; }"},
                            {"Disk.java", "class Disk implements Store { void get(String k) {} }"},
                            {"Other.java", "class Other { void get(String k) {} }"},
                            {"Store.java", "interface Store { void get(String k); }"}},
                           "get"),
              ElementsAre("Disk.java:Disk.get"));
}

TEST(ProgramTest, ResolvesGoMethodAcrossFilesOfPackage) {
  EXPECT_THAT(find_targets({{"main.go",
                             "package main\nimport \"example.org/app/store\"\n"
                             "func main() { s, err := store.Open(); s.Get(1) }"},
                            {"store/get.go", "package store\nfunc (s *Store) Get(id int) {}"},
                            {"store/store.go",
                             "package store\ntype Store struct{}\nfunc Open() (*Store, error) {}"}},
                           "Get"),
              ElementsAre("store/get.go:Store.Get"));
}

TEST(ProgramTest, ResolvesPhpPromotedProperty) {
  EXPECT_THAT(
      find_targets({{"App/A.php",
                     "<?php use App\\Repo; class A { function __construct(private Repo $r) {}"
                     "function f() { $this->r->find(1); } }"},
                    {"App/Repo.php", "<?php class Repo { function find($id) {} }"}},
                   "find"),
      ElementsAre("App/Repo.php:Repo.find"));
}

TEST(ProgramTest, ResolvesPhpInclude) {
  EXPECT_THAT(find_targets({{"admin/a.php", "<?php require_once __DIR__ . '/../lib/db.php';"},
                            {"lib/db.php", "<?php $db = 1;"}},
                           "include"),
              ElementsAre("lib/db.php:(top level)"));
}

TEST(ProgramTest, ResolvesRubyMixinAndInstance) {
  EXPECT_THAT(find_targets({{"a.rb", "class A\n include Loading\nend\nA.new.load(1)\n"},
                            {"b.rb", "module Loading\n def load(x)\n end\nend\n"}},
                           "load"),
              ElementsAre("b.rb:Loading.load"));
}

TEST(ProgramTest, ResolvesRustModulePath) {
  EXPECT_THAT(find_targets({{"src/db.rs", "pub fn find(id: u32) {}"},
                            {"src/files.rs", "pub fn find(id: u32) {}"},
                            {"src/main.rs", "mod db; fn main() { crate::db::find(1); }"}},
                           "find"),
              ElementsAre("src/db.rs:find"));
}

TEST(ProgramTest, ResolvesCSharpPrimaryConstructorParameter) {
  EXPECT_THAT(find_targets({{"A.cs", "class A(Repo repo) { void F() { repo?.Find(1); } }"},
                            {"Repo.cs", "class Repo { public void Find(int id) {} }"}},
                           "Find"),
              ElementsAre("Repo.cs:Repo.Find"));
}

TEST(ProgramTest, PrefersCFunctionInSameFile) {
  EXPECT_THAT(
      find_targets({{"a.c", "static void copy(char *to) {}\n"},
                    {"b.c", "static void copy(char *to) {}\nint main(void) { copy(0); }\n"}},
                   "copy"),
      ElementsAre("b.c:copy"));
}

TEST(ProgramTest, EndsOnCyclicImportsAndBaseClasses) {
  EXPECT_THAT(find_targets({{"a.py", "from b import *\nclass A(B): pass\nf(A().g())\n"},
                            {"b.py", "from a import *\nclass B(A): pass\n"}},
                           "f"),
              IsEmpty());
}

}  // namespace
}  // namespace vulnlore::testing
