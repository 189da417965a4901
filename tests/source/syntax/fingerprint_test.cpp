#include "source/syntax/fingerprint.hpp"

#include "source/syntax/parse.hpp"
#include "source/syntax/path_kind.hpp"
#include "support/helpers.hpp"

namespace vulnlore::syntax {
namespace {

bool have_equal_fingerprints(std::string_view language, const std::string& a,
                             const std::string& b) {
  const auto hash_text = [&](const std::string& text) {
    const auto source = parse_source(text, *find_language_by_id(language));
    return compute_fingerprint(source, source.functions.at(0));
  };
  return hash_text(a) == hash_text(b);
}

TEST(FingerprintTest, IgnoresCommentsWhitespaceAndLocalNames) {
  EXPECT_TRUE(have_equal_fingerprints(
      "c", "int f(char *p, int n[]) { int i = *p; return p->i + i + n[0]; }",
      "int\ng(char *q, int m[])\n{\n  /* why */ int k = *q;\n#if 0\n old\n#endif\n  "
      "return q->i + k + m[0];\n}"));
  EXPECT_TRUE(have_equal_fingerprints(
      "java",
      "class A { int f(int size) { for (int x : l) use(x); return size() + this.size + size; } }",
      "class A { int f(int n) { for (int y : l)\n use(y); // why\n return size() + this.size + n; "
      "} }"));
  EXPECT_TRUE(have_equal_fingerprints(
      "python", "def f(a):\n  b = g(a, b='x')\n  return b.b",
      "def f(c):\n    \"\"\"Doc.\"\"\"\n    d = g(\n        c,\n        b=\"x\",\n    "
      ")\n    return d.b"));
}

TEST(FingerprintTest, DependsOnOperatorsLiteralsCalleesAndDirectives) {
  const std::string original =
      "int f(int a, int b) {\n#if X\n  g(a, 1);\n#else\n  h(\"s\");\n#endif\n  return a < b; }";
  for (const auto& [from, to] :
       std::vector<std::pair<std::string, std::string>>{{"a < b", "a <= b"},
                                                        {"a < b", "b < a"},
                                                        {"1", "2"},
                                                        {"g(", "k("},
                                                        {"\"s\"", "\"t\""},
                                                        {"X", "Y"},
                                                        {"int b", "long b"}}) {
    auto changed = original;
    changed.replace(changed.find(from), from.size(), to);
    EXPECT_FALSE(have_equal_fingerprints("c", original, changed)) << to;
  }
}

TEST(FingerprintTest, DependsOnPythonIndentationTuplesAndGlobals) {
  EXPECT_FALSE(have_equal_fingerprints("python", "def f(a):\n  if a:\n    g()\n    h()",
                                       "def f(a):\n  if a:\n    g()\n  h()"));
  EXPECT_FALSE(have_equal_fingerprints("python", "def f(a):\n  g((a))", "def f(a):\n  g((a,))"));
  EXPECT_FALSE(have_equal_fingerprints("python",
                                       "def f():\n  global a\n  a = 1\n  global b\n  return a",
                                       "def f():\n  global a\n  b = 1\n  global b\n  return b"));
}

TEST(FingerprintTest, DependsOnDecoratorsAndSemicolonInsertion) {
  EXPECT_FALSE(have_equal_fingerprints("typescript", "class A { f() {} }",
                                       "class A { @Guard(admin) f() {} }"));
  EXPECT_FALSE(have_equal_fingerprints("javascript", "function f() { return g() }",
                                       "function f() { return\ng() }"));
}

// Corpora and marks files store these hashes, so they must be identical in every release.
TEST(FingerprintTest, MatchesStoredValues) {
  const auto compute_stored_hash = [](std::string_view language, const std::string& text) {
    const auto source = parse_source(text, *find_language_by_id(language));
    return compute_fingerprint(source, source.functions.at(0)) ^
           compute_signature(source, source.functions.at(0));
  };
  EXPECT_EQ(compute_stored_hash("c", "int f(char *p) { int n = p[0]; return g(n, \"s\"); }"),
            9861134894459911753U);
  EXPECT_EQ(
      compute_stored_hash("java", "class A { int f(String p) { int n = p.size; return g(n); } }"),
      17864494816875896986U);
  EXPECT_EQ(compute_stored_hash("python", "def f(p):\n  if p:\n    n = 'a'\n  return g(n)"),
            17106540832463099283U);
}

TEST(PathKindTest, MatchesCompleteNameComponents) {
  for (const auto* path : {"tests/a.c", "src/a_test.cc", "a/FooTest.java", "a/LoginIT.java",
                           "test_a.py", "unit-tests/a.c", "fuzz/a.c"}) {
    EXPECT_EQ(classify_path(path), PathKind::test) << path;
  }
  for (const auto* path : {"src/latest.c", "contest/a.c", "a/JIT.java", "attest.py",
                           "src/main/java/org/x/external/A.java"}) {
    EXPECT_EQ(classify_path(path), PathKind::product) << path;
  }
  EXPECT_EQ(classify_path("Third_Party/zlib/a.c"), PathKind::vendored);
  EXPECT_EQ(classify_path("api/a.pb.cc"), PathKind::generated);
}

}  // namespace
}  // namespace vulnlore::syntax
