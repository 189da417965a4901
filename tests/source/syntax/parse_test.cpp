#include "source/syntax/parse.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "source/syntax/content_kind.hpp"
#include "source/syntax/limits.hpp"
#include "source/syntax/spans.hpp"

namespace vulnlore::syntax {
namespace {

using vulnlore::testing::get_error_message;

ParsedFile parse_bytes(std::string_view language, std::string text) {
  return parse_source(decode_source(std::move(text), *find_language_by_id(language)),
                      *find_language_by_id(language));
}

Spans parse_spans(std::string_view language, std::string text) {
  return format_spans(parse_bytes(language, std::move(text)));
}

TEST(CFunctionsTest, FindsDefinitionInEachConditionalBranch) {
  EXPECT_EQ(parse_spans("c", R"(
#if defined(A)
int pick(void) { return 1; }
#elif 0
int pick(void) { return 2; }
#else
int pick(void) { return 3; }
#endif)"),
            (Spans{"pick 2-2", "pick 6-6"}));
}

TEST(CFunctionsTest, MergesAlternativeHeadersOfOneBody) {
  EXPECT_EQ(parse_spans("c", R"(
#ifdef WIDE
int entry(wide_t **v) {
#else
static int helper(void) { return 0; }
int entry(char **v) {
#endif
  return 0;
}
#ifdef ANSI
int second(int a)
#else
int second(a) int a;
#endif
{ return a; })"),
            (Spans{"entry 2-8", "helper 4-4", "second 10-14"}));
}

TEST(CFunctionsTest, OpensBraceOnceUnderOppositeConditions) {
  EXPECT_EQ(parse_spans("c", R"(
  void run(int a) {
#ifdef FAST
    if (a > 1) {
#endif
#if !defined(FAST)
    if (a > 2) {
#endif
  work(); }
  }
  void next(void) {})"),
            (Spans{"run 1-9", "next 10-10"}));
}

TEST(CFunctionsTest, UsesIndentationForUnbalancedBraces) {
  const std::string text = R"(
void open_ended(int a)
{
  BEGIN_LOOP(a)
    work();
  }
  finish();
}
void tiny(void) { work(); }
void next(void)
{
})";
  EXPECT_EQ(parse_spans("c", text), (Spans{"open_ended 1-7", "tiny 8-8", "next 9-11"}));
  EXPECT_EQ(parse_bytes("c", text).status, ParseStatus::unbalanced_braces);
}

TEST(CFunctionsTest, DistinguishesMacrosFromFunctionName) {
  EXPECT_EQ(parse_spans("c", R"(
BEGIN_DECLS
REGISTER_TYPE(widget)
int after_call(void) { return 0; }
PUBLIC(int)
typed_by_macro(void) { return 0; }
PRINTF_LIKE(1, 2)
static void report(const char *format, ...) {}
static int __locked(int a) __acquires(mutex) { return a; }
int (shielded)(int c) { return c; }
char *PREFIX(pasted)(int c) { return 0; }
struct TAG(node) *tagged(void) { return 0; }
void (*handler_for(int signal))(int) { return 0; }
int portable OF((int a)) { return a; }
HANDLER(on_read) { work(); }
struct PACKED(4) wire { int a; };
TABLE(steps) { 1, 2, 3 };
int (*table[2])(void) = { 0, 0 };)"),
            (Spans{"after_call 3-3", "typed_by_macro 4-5", "report 6-7", "__locked 8-8",
                   "shielded 9-9", "pasted 10-10", "tagged 11-11", "handler_for 12-12",
                   "portable 13-13", "HANDLER 14-14"}));
}

TEST(CFunctionsTest, TreatsMacroBeforePointerAsReturnType) {
  EXPECT_EQ(parse_spans("c", "\nLIST_OF(name)\n*names(void) { return 0; }"), Spans{"names 1-2"});
}

TEST(CFunctionsTest, AcceptsCppKeywordsAsIdentifiers) {
  EXPECT_EQ(parse_spans("c", "\nstruct class *namespace(int operator) { return 0; }"),
            Spans{"namespace 1-1"});
}

TEST(CppFunctionsTest, FindsAllMemberFunctionForms) {
  EXPECT_EQ(
      parse_spans("cpp", R"(
namespace io VISIBLE(default) {
class EXPORT Buffer final : public Base<void(int)> {
  Q_OBJECT
 public:
  Buffer() : size_{0}, data_(nullptr), tail_{1} {}
  Buffer(const Buffer&) = delete;
  ~Buffer() override {}
  struct Node* head() const { return head_; }
  void lock() LOCKS(mutex_) {}
  void* operator new[](size_t n) { return 0; }
  operator const char*() const { return ""; }
  Buffer& operator=(Buffer&& other) { return *this; }
  int count_{0};
  std::function<void(int)> on_full = [](int) {};
};
}
template <int N, std::enable_if_t<N < 3, int> = 0>
auto small() -> Pair<int, int> { return {}; }
Buffer::Buffer(int n) try : size_(n) {
} catch (...) {
}
extern "C" {
int plain() {
  struct Local { int twice(int n) { return 2 * n; } };
  return [] { return 1; }();
}
})"),
      (Spans{"io.Buffer.Buffer 5-5", "io.Buffer.~Buffer 7-7", "io.Buffer.head 8-8",
             "io.Buffer.lock 9-9", "io.Buffer.operator new[] 10-10",
             "io.Buffer.operator const char* 11-11", "io.Buffer.operator= 12-12", "small 17-18",
             "Buffer.Buffer 19-21", "plain 23-26", "plain.Local.twice 24-24"}));
}

TEST(CppFunctionsTest, DetectsCppSyntaxInHeader) {
  EXPECT_EQ(parse_bytes("c", "class A { void f() {} };").language->id, "cpp");
  EXPECT_EQ(parse_bytes("c", "struct a { int b; }; void f() {}").language->id, "c");
}

TEST(JavaFunctionsTest, ListsAnonymousClassMethodsButNotLambdas) {
  EXPECT_EQ(parse_spans("java", R"(
enum Mode {
  FAST { int cost() { return 1; } };
  abstract int cost();
  @Deprecated
  Runnable task() {
    Runnable unused = () -> {};
    return new Runnable() { public void run() {} };
  }
})"),
            (Spans{"Mode.FAST.cost 2-2", "Mode.task 4-8", "Mode.task.run 7-7"}));
}

TEST(JavaFunctionsTest, IsolatesUnsupportedSyntaxInBody) {
  EXPECT_EQ(parse_spans("java", R"(
class A {
  void first(Object o) {
    switch (o) {
      case @Note("unused") B.C c -> {
        try (W w = open()) { use(w); }
      }
      case @Note("unused") B.D d -> { use(d); }
      default -> {}
    }
  }
  void second() { use("}"); }
})"),
            (Spans{"A.first 2-10", "A.second 11-11"}));
}

TEST(PythonFunctionsTest, SpansFromDecoratorToLastStatement) {
  EXPECT_EQ(parse_spans("python", R"(
@register
class Shop:
    @cached
    async def price(self):
        def tax(): "doc"
        return tax()
        # not a statement

    def empty(self): ...)"),
            (Spans{"Shop.price 3-6", "Shop.price.tax 5-5", "Shop.empty 9-9"}));
}

TEST(PythonFunctionsTest, AcceptsAnyIndentationInsideBrackets) {
  const std::string text = R"py(
class Sum:
    def first(self):
        total = (1 +  # a stray )
2, "(", """
)""")
        return total
    def second(self):
        return (self.
    first())
)py";
  EXPECT_EQ(parse_spans("python", text), (Spans{"Sum.first 2-6", "Sum.second 7-9"}));
  EXPECT_EQ(parse_bytes("python", text).status, ParseStatus::ok);
}

TEST(DecodeSourceTest, NormalizesEncodingsAndLineEndings) {
  using namespace std::string_literals;
  EXPECT_EQ(parse_spans("c", "\r\nint f()\r\n{\r\n}"), Spans{"f 1-3"});
  EXPECT_EQ(parse_spans("c", "\rint f()\r{\r}"), Spans{"f 1-3"});
  EXPECT_EQ(parse_spans("c", "\xFF\xFE\n\0f\0(\0)\0{\0}\0"s), Spans{"f 1-1"});
  EXPECT_EQ(parse_spans("python", "\ndef caf\xE9(): pass"), Spans{"café 1-1"});
}

TEST(DecodeSourceTest, RejectsInputBeyondLimits) {
  const auto get_skip_reason = [](std::string_view language, const std::string& text) {
    return get_error_message([&] { parse_bytes(language, text); });
  };
  const auto repeat_text = [](std::string_view piece, int count) {
    std::string text;
    while (count-- > 0) text += piece;
    return text;
  };
  EXPECT_EQ(get_skip_reason("c", std::string("int\0a;", 6)), "binary");
  EXPECT_EQ(get_skip_reason("c", std::string(max_source_bytes + 1, '\n')), "larger than 10 MiB");
  EXPECT_THAT(get_skip_reason("c", repeat_text("int a;", 2000)), ::testing::StartsWith("minified"));
  EXPECT_EQ(get_skip_reason("javascript", repeat_text("f(() => {\n", 500) + "function g() {}" +
                                              repeat_text("})\n", 500)),
            "nested too deeply");
  EXPECT_EQ(get_skip_reason("c", "void f() " + repeat_text("{\n", 2000)), "nested too deeply");
  EXPECT_EQ(get_skip_reason("cpp", repeat_text("class A {\n", 200) + repeat_text("};\n", 200)),
            "nested too deeply");
  EXPECT_EQ(get_skip_reason("python", "def f():\n  return " + repeat_text("(\n", 20000) + "1" +
                                          repeat_text(")\n", 20000)),
            "nested too deeply");
}

TEST(GeneratedFileTest, DistinguishesGeneratedFilesFromGenerators) {
  EXPECT_TRUE(is_generated("/* A Bison parser, made by GNU Bison 3.8. */\n"));
  EXPECT_TRUE(is_generated("# Code generated by stubgen. DO NOT EDIT.\n"));
  EXPECT_FALSE(is_generated("print('// Generated. DO NOT EDIT')\n"));
  EXPECT_FALSE(is_generated("// Do not edit this order without asking.\n"));
}

RC_GTEST_PROP(ParseSourceTest, ReturnsSortedInBoundsFunctionsForAnyText, ()) {
  const std::vector<std::string> pieces = {
      "{",         "}",         "(",          ")",         ";",        "\n",        "\n",
      " ",         "f",         "int ",       "struct ",   "operator", "template<", ">",
      "::",        "~",         ":",          "\"",        "/*",       "*/",        "\\",
      "\n#if A\n", "\n#else\n", "\n#endif\n", "\n#if 0\n", "def ",     "class ",    "@",
      "  ",        "f(){",      "void g(){}", "="};
  std::string text;
  for (const auto& piece :
       *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
    text += piece;
  for (const auto& language : get_languages()) {
    const auto source = parse_source(text, language);
    std::uint32_t previous = 0;
    for (const auto& function : source.functions) {
      RC_ASSERT(previous <= function.bytes.begin);
      RC_ASSERT(function.bytes.begin < function.bytes.end);
      RC_ASSERT(function.bytes.end <= text.size());
      RC_ASSERT(function.nodes.begin < function.nodes.end);
      RC_ASSERT(function.nodes.end <= source.nodes.size());
      previous = function.bytes.begin;
    }
  }
}

}  // namespace
}  // namespace vulnlore::syntax
