#include "source/syntax/fingerprint.hpp"
#include "source/syntax/fragment.hpp"
#include "source/syntax/spans.hpp"

namespace vulnlore::syntax {
namespace {

TEST(HandlersTest, NamesJavaScriptHandlersAtAnyDepth) {
  expect_spans(
      "a.js", R"(
module.exports = function (app, io) {
  app.get('/download', requireLogin, asyncHandler(async (request, response) => {
    request.on('end', () => response.end());
    files.map(file => file.name);
  }));
  router.route('/items').get(() => 1).post([check, () => 2]);
  app.delete(`${base}/:id`, function () {});
  io.on(Events.LOGIN, function () {});
};)",
      {"(anonymous) 1-9", "GET /download 2-5", "GET /download.on end 3-3", "GET /items 6-6",
       "POST /items 6-6", "DELETE ${base}/:id 7-7", "on Events.LOGIN 8-8"});
}

TEST(HandlersTest, FindsEventAfterTargetElement) {
  expect_spans("a.js", "\nEvents.on(element, 'click', () => 1);\nmenu.on(CLICK, '.item', () => 2);",
               {"on click 1-1", "on CLICK 2-2"});
}

TEST(HandlersTest, IgnoresCallbacksOfClientsAndCaches) {
  expect_spans("a.js", R"(
function load() {
  $.get('/items', function () {});
  cache.get('items', function () {});
  app.use(function () {});
})",
               {"load 1-5"});
}

TEST(HandlersTest, NamesHandlersInOtherLanguages) {
  expect_spans("a.php",
               "\n<?php Route::post('login', fn () => 1);\nadd_action('init', function () {});",
               {"POST login 1-1", "on init 2-2"});
  expect_spans("a.go",
               "\npackage a\nfunc main() {\nmux.HandleFunc(\"GET /a\", func() {})\nr.PUT(\"/b\", "
               "func() {})\n}",
               {"main 2-5", "main.GET /a 3-3", "main.PUT /b 4-4"});
  expect_spans("a.rb", "\nget '/a' do\n  items.each { |item| item }\nend", {"GET /a 1-3"});
  expect_spans("a.java", "\nclass A { void main() {\nget(\"/a\", (request, response) -> 1);\n} }",
               {"A.main 1-3", "A.main.GET /a 2-2"});
  expect_spans("a.cs", "\napp.MapPost(\"/a\", (int id) => id);", {"POST /a 1-1"});
  expect_spans("a.rs", "\nfn main() {\napp.route(\"/a\", get(|| 1));\n}",
               {"main 1-3", "main.GET /a 2-2"});
}

TEST(HandlersTest, KeepsFingerprintOfAnonymousFunction) {
  const auto handler = parse_file("a.js", "app.get('/a', function (a) { return a.b; });");
  const auto callback = parse_file("a.js", "run(function (a) { return a.b; });");
  EXPECT_EQ(compute_fingerprint(handler, handler.functions.at(0)),
            compute_fingerprint(callback, callback.functions.at(0)));
}

TEST(HandlersTest, ParsesLambdaAsFragment) {
  for (const auto& [id, text] : {std::pair{"java", "(a, b) -> { return a; }"},
                                 {"csharp", "(int a) => a"},
                                 {"php", "fn ($a) => $a"},
                                 {"rust", "|a| a"}}) {
    const auto source = parse_fragment(text, *find_language_by_id(id));
    ASSERT_TRUE(source) << id;
    EXPECT_EQ(source->get_text(source->functions.at(0).bytes), text);
  }
}

TEST(WrapperTest, ListsWrapperWithOwnStatements) {
  expect_spans("a.js", R"(
setTimeout(function () {
  function format(line) { return line; }
  exec(command, () => done());
});)",
               {"(anonymous) 1-4", "format 2-2", "(anonymous) 3-3"});
}

TEST(WrapperTest, OmitsWrapperThatOnlyDefinesFunctions) {
  expect_spans("a.js", R"(
(function () {
  'use strict';
  function Shape() {}
  Shape.prototype.draw = function () { paint(); };
  return Shape;
})();)",
               {"Shape 3-3", "draw 4-4"});
}

TEST(WrapperTest, TreatsLongWrapperAsTopLevelCode) {
  const auto text =
      "\n(function () {\nfunction f() {}" + std::string(300, '\n') + "start();\n})();";
  EXPECT_EQ(format_spans(parse_file("a.js", text, Units::all)),
            (Spans{"(top level) 1-1", "f 2-2", "(top level) 302-303"}));
}

}  // namespace
}  // namespace vulnlore::syntax
