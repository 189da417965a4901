// Tests of valid source that needs a rewrite or language detection before parsing.

#include "source/syntax/fingerprint.hpp"
#include "source/syntax/language_detection.hpp"
#include "source/syntax/spans.hpp"

namespace vulnlore::syntax {
namespace {

using vulnlore::testing::get_error_message;

std::uint64_t hash_first_function(std::string_view path, const std::string& text) {
  const auto source = parse_file(path, text);
  return compute_fingerprint(source, source.functions.at(0));
}

std::string_view detect_language_id(std::string_view path, const std::string& text,
                                    Units units = Units::all) {
  const auto* language = detect_language(path, [&] { return text; }, units);
  return language == nullptr ? "" : language->id;
}

TEST(CDialectTest, SkipsAttributesAfterParameters) {
  expect_spans("a.c", R"(
int twice(int n) [[unsequenced]] { return 2 * n; }
void reset(void) [[gnu::cold]] [[reproducible]] {}
int guarded(int n) [[reproducible]] LOCKS(mutex) { return n; })",
               {"twice 1-1", "reset 2-2", "guarded 3-3"});
}

TEST(CDialectTest, SkipsContractSpecifiers) {
  expect_spans("a.cpp", R"(
int halve(int n) noexcept pre(n > 0) post(r : r < n) { return n / 2; }
Span::Span(int n) pre [[vendor::tag]] (n > 0) : size_(n) {}
API(int) post(void) { return 0; })",
               {"halve 1-1", "Span.Span 2-2", "post 3-3"});
}

TEST(CDialectTest, ReadsComparisonInDefaultTemplateArgument) {
  expect_spans("a.cpp", R"(
template <int N, bool Small = N < 8> bool operator>(A<N> a, int b) { return a.n > b; }
template <int N, int M, bool Less = N < M>
bool operator>>(A<N> a, A<M> b) { return Less; })",
               {"operator> 1-1", "operator>> 2-3"});
}

TEST(DoubleByteTest, KeepsTrailByteFromEscapingQuoteOrNewline) {
  const std::string character = "\x95\x5C";
  const auto body = "{ put(\"" + character + "\", \"" + character + "\"); }\n";
  expect_spans("a.c", "\nvoid f() " + body + "// " + character + "\nvoid g() {}",
               {"f 1-1", "g 3-3"});
  expect_spans("a.java", "\nclass A {\nvoid f() " + body + "void g() {} }", {"A.f 2-2", "A.g 3-3"});
}

TEST(DoubleByteTest, KeepsEscapeAfterLatin1Letter) {
  expect_spans("a.c", "\nvoid f() { put(\"\\\"caf\xE9\\\" }\"); }\nvoid g() {}",
               {"f 1-1", "g 2-2"});
}

TEST(CSharpDialectTest, SelectsOneBranchOfIncompleteConditional) {
  expect_spans("a.cs", R"(
class A {
#if NEW
  int Sum(Span<int> a) {
#elif OLD
  int Sum(int[] a) {
#else
  int Sum(object a) {
#endif
#if CHECKED
    if (a.Length > 0) {
#endif
#if !CHECKED
    if (a != null) {
#endif
      return 1; }
  }
#if NEW
  void Modern() {}
#else
  void Legacy() {}
#endif
})",
               {"A.Sum 3-16", "A.Modern 18-18", "A.Legacy 20-20"});
}

TEST(CSharpDialectTest, OmitsCodeUnderIfFalse) {
  expect_spans("a.cs", "\nclass A {\n#if false\nvoid Dead() {}\n#else\nvoid Live() {}\n#endif\n}",
               {"A.Live 5-5"});
}

TEST(CSharpDialectTest, HashesBranchThatWasNotSelected) {
  const auto make_source = [](std::string_view limit) {
    return fmt::format(
        "class A {{ void F() {{\n#if X\nif (a) {{\n#else\nif (a > {}) {{\n#endif\n}} }} }}", limit);
  };
  EXPECT_NE(hash_first_function("a.cs", make_source("1")),
            hash_first_function("a.cs", make_source("2")));
}

TEST(CSharpDialectTest, ListsMembersOfExtensionBlock) {
  expect_spans("a.cs", R"(
static class A {
  extension<T>(List<T> items) where T : class {
    public T Last() { return items[^1]; }
    public bool IsEmpty { get { return items.Count == 0; } }
  }
})",
               {"A.Last 3-3", "A.IsEmpty.get 4-4"});
}

TEST(CSharpDialectTest, NamesCompoundAssignmentOperators) {
  expect_spans("a.cs", R"(
class A {
  public void operator <<=(int n) { }
  public void operator checked -=(int n) { }
  public static bool operator >=(A a, A b) => true;
})",
               {"A.operator<<= 2-2", "A.operator-= 3-3", "A.operator>= 4-4"});
}

TEST(GoDialectTest, AcceptsExpressionAsOperandOfNew) {
  expect_spans("a.go", R"(
package a
var limit, name, list = new(2 * 60), new("a"), new([]int{1})
func First() *[]int { return new([]int) }
func Second() *int { return new(compute(1)) })",
               {"First 3-3", "Second 4-4"});
}

TEST(FlowDialectTest, ListsAnnotatedFunctions) {
  expect_spans("a.js", R"(
opaque type Id: string = string;
type Props = {|
  ...Base,
  +onChange: Array<Id> => void,
|};
declare function check(value: mixed): boolean %checks(typeof value === 'string');
function map<T>(items: Array<?T>, visit: (?T, number) => T, last?: {...}): T[] {
  const first: ?T = items.length > 0 ? (items[0]: any) : null;
  switch (first) { case null: return []; }
}
const isId = (value: mixed): %checks => typeof value === 'string';
class List<+T> extends Base<Props> {
  +size: number = 0;
  static create: () => List<T> = (): List<T> => new List();
  render(): React.Node { return <b id={this.id}>it's</b>; }
})",
               {"map 7-10", "isId 11-11", "List.create 14-14", "List.render 15-15"});
}

TEST(TypeScriptDialectTest, AcceptsImportTypeWithTypeArguments) {
  expect_spans("a.ts", R"(
function first(): import("./a").List<string>[] { return []; }
function second() { return import("./a").then(load); })",
               {"first 1-1", "second 2-2"});
}

TEST(TypeScriptDialectTest, NamesFunctionInsideParenthesesAndAssertions) {
  expect_spans("a.ts", "\nconst a = ((n) => n) as F;\nconst b = (function () {}) satisfies F;",
               {"a 1-1", "b 2-2"});
}

TEST(PhpDialectTest, ListsPropertyHooksWithBodies) {
  expect_spans("a.php", R"(
<?php
abstract class User {
  abstract public string $id { get; }
  public string $name {
    get => ucfirst($this->name);
    set(string $value) { $this->name = trim($value); }
  }
})",
               {"User.name.get 5-5", "User.name.set 6-6"});
}

TEST(RubyDialectTest, DistinguishesAppendFromHeredoc) {
  expect_spans("a.rb", R"(
def add(item)
  items<<item
  item
end
def show
  puts<<TEXT
end
TEXT
end
class<<self
  def last; end
end)",
               {"add 1-4", "show 5-9", "last 11-11"});
}

TEST(RubyDialectTest, NamesDefinedMethodBySymbolOrString) {
  expect_spans("a.rb", R"(
class A
  define_method :first do
    1
  end
  define_singleton_method("second") { |n| n }
  define_method(name) { 3 }
end)",
               {"A.first 2-4", "A.second 5-5"});
}

TEST(RustDialectTest, ListsFunctionsInMacroInvocations) {
  expect_spans("a.rs", R"(
cfg_if! {
  if #[cfg(unix)] {
    struct Handle { callback: fn(u8) }
    #[inline]
    pub(crate) const unsafe fn open<A, B>() -> u8 { 1 }
  } else {
    impl<'a, T> Drop for Handle<'a, T> {
      cfg_io!( fn drop(&mut self) {} );
    }
  }
}
fn outer() { quote! { fn generated() {} } })",
               {"open 4-5", "Handle.drop 8-8", "outer 12-12"});
}

TEST(ComponentTest, ListsFunctionsOfEachScript) {
  expect_spans("a.vue", R"(
<template><p>function text() {}</p></template>
<!-- <script>function commented() {}</script> -->
<script lang="ts">export function load(): void {}</script>
<script setup lang="ts" generic="T extends List<string>">
const save = (item: T) => item
</script>
<style>a { color: red }</style>)",
               {"load 3-3", "save 5-5"});
}

TEST(NotebookTest, KeepsLineNumbersOfFile) {
  expect_spans("a.ipynb", R"json(
{"cells": [
  {"cell_type": "markdown", "source": ["def text(): pass"]},
  {"source": [
    "%matplotlib inline\n",
    "def load(path):\n",
    "    !ls \"{path}\"\n",
    "    return path"
   ], "outputs": [{"source": "def output(): pass"}], "cell_type": "code"},
  {"cell_type": "code", "source": ["%%bash\n", "def shell(): pass"]},
  {"cell_type": "code", "source": "def save():\n    pass"}
]})json",
               {"load 5-7", "save 10-11"});
}

TEST(NotebookTest, RejectsTruncatedFile) {
  EXPECT_EQ(get_error_message([] { parse_file("a.ipynb", R"({"cells": [)"); }),
            "a notebook that is not valid JSON");
}

TEST(NotebookTest, RejectsOtherKernel) {
  EXPECT_EQ(get_error_message([] {
              parse_file("a.ipynb", R"({"metadata": {"kernelspec": {"language": "R"}}})");
            }),
            "a notebook whose kernel is not Python");
}

TEST(DetectLanguageTest, ReadsShebang) {
  EXPECT_EQ(detect_language_id("bin/tool", "#!/usr/bin/env -S python3.12 -u\n"), "python");
  EXPECT_EQ(detect_language_id("a.cgi", "#! /usr/bin/ruby\r\n"), "ruby");
  EXPECT_EQ(detect_language_id("v1.2/console", "#!/usr/bin/env php"), "php");
  EXPECT_EQ(detect_language_id("configure", "#!/bin/sh\n# python\n"), "");
  EXPECT_EQ(detect_language_id("LICENSE", "MIT"), "");
}

TEST(DetectLanguageTest, RequiresPhpTagForAmbiguousExtension) {
  EXPECT_EQ(detect_language_id("a.install", "<?php\n"), "php");
  EXPECT_EQ(detect_language_id("opcodes.inc", "OPCODE(add)\n"), "");
}

TEST(DetectLanguageTest, DecodesUtf16) {
  EXPECT_EQ(detect_language_id("a.inc", std::string("\xFF\xFE<\0?\0=\0", 8)), "php");
}

TEST(DetectLanguageTest, SelectsTemplatesOnlyForAllUnits) {
  EXPECT_EQ(detect_language_id("a.html", "{% if a %}"), "jinja");
  EXPECT_EQ(detect_language_id("a.html", "<p>static</p>"), "");
  EXPECT_EQ(detect_language_id("a.blade.php", ""), "blade");
  EXPECT_EQ(detect_language_id("a.html", "{% if a %}", Units::functions), "");
  EXPECT_EQ(detect_language_id("a.blade.php", "", Units::functions), "php");
}

}  // namespace
}  // namespace vulnlore::syntax
