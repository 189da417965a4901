#include "source/syntax/spans.hpp"

namespace vulnlore::syntax {
namespace {

TEST(LanguagesTest, NamesJavaScriptFunctionsByBinding) {
  expect_spans("a.js", R"(
(function (root) {
  const pattern = /[{'"]/g, text = `${ {a: 1}.a } }`;
  root.escape = function (s) { return s.replace(pattern, c => c) };
  var api = { 'get-one': async () => {}, *each() {} };
})(this);
app.post('/login', (request, reply) => {
  reply.send(<b>{request.body} it's</b>);
});
export class Store { #load() {} save = () => {}; static get size() { return 0 } }
module.exports = function () {})",
               {"(anonymous) 1-5", "escape 3-3", "get-one 4-4", "each 4-4", "POST /login 6-8",
                "Store.#load 9-9", "Store.save 9-9", "Store.size 9-9", "(anonymous) 10-10"});
}

TEST(LanguagesTest, ParsesTypeScriptWithoutSemicolons) {
  expect_spans("a.ts", R"(
interface Shape {
  area(): number
  [key: string]: unknown
  (scale?: number): void
}
function pick(a: string): string
function pick(a: any)
{
  const b = a
    // a comment between the lines
    ? a?.b ?? .5
    : <string>a
  return b
}
abstract class Api {
  abstract stop(): void
  @Get(':id')
  // why
  async find({ id }: Query, page?: number): Promise<{ a: 1 }> { return load(`${id}`) }
}
export const same = <T,>(value?: T) => value)",
               {"pick 7-14", "Api.find 17-19", "same 21-21"});
  expect_spans("a.tsx", "\nconst View = (p: Props) => <a href={p.to}>it's {p.n ? 1 : 2}</a>",
               {"View 1-1"});
}

TEST(LanguagesTest, FindsGoFunctions) {
  expect_spans("a.go", R"(
package a
func linked(n int) int
func (s *Set[T]) Add(items ...T) (err error) {
	defer func() { err = check(`}`) }()
	return
}
var command = Command{Run: func() {}}
)",
               {"Set.Add 3-6", "(anonymous) 7-7"});
}

TEST(LanguagesTest, FindsPhpFunctionsInHtml) {
  expect_spans("a.php", R"(
<p>function prose() {}</p><?php
abstract class Page {
  abstract function title();
  #[Route('/')]
  public static function &show(?int $id = null): static {
    echo <<<HTML
      } {$id}
      HTML;
    return array_map(fn($a) => $a, [function () {}]);
  }
}
function footer() { ?> <b>}</b> <?php })",
               {"Page.show 4-10", "footer 12-12"});
}

TEST(LanguagesTest, FindsCSharpFunctions) {
  expect_spans(
      "a.cs", R"(
namespace Shop;
record Money(int Cents) {
  public int Euros { get => Cents / 100; init { } }
  public int Plain { get; set; }
  [Obsolete]
  public static Money operator +(Money a, Money b) => new(a.Cents + b.Cents);
  public static implicit operator int(Money m) => m.Cents;
  ~Money() { }
  string Show<T>() where T : class {
    int Twice(int n) => 2 * n;
    return $@"{Twice(Cents)} }}";
  }
})",
      {"Money.Euros.get 3-3", "Money.Euros.init 3-3", "Money.operator+ 5-6",
       "Money.operator int 7-7", "Money.~Money 8-8", "Money.Show 9-12", "Money.Show.Twice 10-10"});
}

TEST(LanguagesTest, FindsRustFunctions) {
  expect_spans("a.rs", R"(
trait Read { fn next(&self) -> u8; fn skip(&self) {} }
impl<'a, T> Read for Cursor<'a, T> where T: Copy {
    /// Documentation.
    #[inline]
    #[allow(unused)]
    unsafe fn next(&self) -> u8 { /* /* } */ */ r#"}"#.map(|c| '{') }
}
macro_rules! make { () => { fn hidden() {} } })",
               {"Read.skip 1-1", "Cursor.next 4-6"});
}

TEST(LanguagesTest, FindsRubyMethods) {
  expect_spans("a.rb", R"(
module Auth
  class Token
    def self.valid?(text) = text =~ /end/
    def []=(key, value)
      <<~SQL if value
        end
      SQL
      each { |a| a }
    end
    def empty; end
  end
end)",
               {"Auth.Token.valid? 3-3", "Auth.Token.[]= 4-9", "Auth.Token.empty 10-10"});
}

}  // namespace
}  // namespace vulnlore::syntax
