#include "analysis/entry_points/entry_points.hpp"

#include <fmt/ranges.h>

#include "analysis/entry_points/missing_guards.hpp"
#include "support/framework_fixture.hpp"
#include "support/program.hpp"

namespace vulnlore::testing {
namespace {

using namespace entry_points;
using ::testing::ElementsAre;
using Files = std::map<std::string, std::string>;

std::vector<EntryPoint> find_in_files(const Files& files, bool include_exported = false) {
  static const auto rule_set = rules::load_rules();
  return find_entry_points(make_program(files), rule_set, include_exported);
}

/// Returns "ROUTE [GUARD, ...]" for each entry point.
std::vector<std::string> list_guarded_routes(const Files& files) {
  std::vector<std::string> routes;
  for (const auto& entry_point : find_in_files(files)) {
    routes.push_back(
        fmt::format("{} [{}]", entry_point.route, fmt::join(entry_point.guards, ", ")));
  }
  return routes;
}

class FrameworkEntryPointTest : public ::testing::TestWithParam<std::string> {
 protected:
  /// Compares the non-empty results of `get_value` with the comments that have `key`.
  void expect_values(std::string_view key, auto get_value) {
    const auto files = read_framework_files(GetParam());
    const auto expectations = find_expectations(files, key);
    std::multiset<std::string> expected;
    for (const auto& [path, line, value] : expectations) {
      expected.insert(fmt::format("{}:{} {}", path, line, value));
    }
    std::multiset<std::string> actual;
    for (const auto& entry_point : find_in_files(files)) {
      const std::string value = get_value(entry_point);
      const auto found = std::ranges::find_if(expectations, [&](const Expectation& expectation) {
        return expectation.path == entry_point.path && expectation.line >= entry_point.start_line &&
               expectation.line <= entry_point.end_line;
      });
      const auto line = found == expectations.end() ? entry_point.start_line : found->line;
      if (!value.empty()) actual.insert(fmt::format("{}:{} {}", entry_point.path, line, value));
    }
    EXPECT_EQ(actual, expected);
  }
};

INSTANTIATE_TEST_SUITE_P(AllFrameworks, FrameworkEntryPointTest,
                         ::testing::ValuesIn(list_frameworks()),
                         [](const auto& test) { return test.param; });

TEST_P(FrameworkEntryPointTest, FindsEveryRoute) {
  expect_values("entry", [](const EntryPoint& entry_point) { return entry_point.route; });
}

TEST_P(FrameworkEntryPointTest, FindsMissingGuard) {
  expect_values("missing", [](const EntryPoint& entry_point) {
    return entry_point.missing_guard ? entry_point.missing_guard->name : "";
  });
}

TEST(GuardTest, AppliesExpressMiddlewareByOrderAndPath) {
  EXPECT_THAT(list_guarded_routes({{"app.js", R"(const app = require('express')();
app.get('/open', (req, res) => {});
app.use(requireLogin);
app.use('/admin', requireAdmin);
app.get('/notes', (req, res) => {});
app.get('/admin/users', (req, res) => {});)"}}),
              ElementsAre("GET /open []", "GET /notes [requireLogin]",
                          "GET /admin/users [requireLogin, requireAdmin]"));
}

TEST(GuardTest, RecognizesLocalMiddlewareVariableOnEveryUse) {
  EXPECT_THAT(list_guarded_routes({{"app.js", R"(module.exports = (app, sessions) => {
  const isLoggedIn = sessions.middleware;
  app.get('/a', isLoggedIn, (req, res) => {});
  app.get('/b', isLoggedIn, (req, res) => {});
};)"}}),
              ElementsAre("GET /a [isLoggedIn]", "GET /b [isLoggedIn]"));
}

TEST(GuardTest, InheritsMiddlewareOfMountInAnotherFile) {
  EXPECT_THAT(list_guarded_routes({{"app.js", R"(const app = require('express')();
app.use('/users', requireAdmin, require('./users'));)"},
                                   {"users.js", R"(const router = require('express').Router();
router.route('/:id').get((req, res) => {});
module.exports = router;)"}}),
              ElementsAre("GET /users/:id [requireAdmin]"));
}

TEST(GuardTest, AppliesInheritedAndSkippedRailsFilters) {
  EXPECT_THAT(
      list_guarded_routes(
          {{"application_controller.rb", R"(class ApplicationController < ActionController::Base
  before_action :members
  def members
    head :forbidden unless session[:id]
  end
end)"},
           {"posts_controller.rb", R"(class PostsController < ApplicationController
  skip_before_action :members, only: :index
  def index; end
  def destroy; end
  private
  def load_post; end
end)"}}),
      ElementsAre("PostsController#index []", "PostsController#destroy [members]"));
}

TEST(GuardTest, ReportsWrappedHandlerInsteadOfClosureOfWrapper) {
  EXPECT_THAT(list_guarded_routes(
                  {{"events.js", R"(const requireUser = (socket, next) => (data) => next(data);
module.exports = (socket) => {
  socket.on('join', requireUser(socket, (room) => {}));
  socket.on('chat', requireUser(socket, (text) => {}));
};)"}}),
              ElementsAre("on join [requireUser]", "on chat [requireUser]"));
}

TEST(GuardTest, SeparatesEndpointsOfOneWordPressRoute) {
  EXPECT_THAT(list_guarded_routes({{"plugin.php", R"(<?php
function register() {
  register_rest_route('p', '/a', [['callback' => 'read', 'permission_callback' => 'allow'],
                                  ['callback' => 'remove', 'permission_callback' => '__return_true']]);
}
function allow() { return current_user_can('read'); }
function read() {}
function remove() {})"}}),
              ElementsAre("/p/a [allow]", "/p/a []"));
}

TEST(GuardTest, IgnoresNameOfRustPayloadType) {
  EXPECT_THAT(
      list_guarded_routes({{"main.rs", "#[post(\"/a\")] fn save(form: Form<UserRole>) {}"}}),
      ElementsAre("POST /a []"));
}

TEST(EntryPointTest, PrefixesIncludedDjangoRoutes) {
  EXPECT_THAT(
      list_guarded_routes(
          {{"site/urls.py", "urlpatterns = [path('shop/', include('shop.urls'))]"},
           {"shop/urls.py", "def cart(request): pass\nurlpatterns = [path('cart/', cart)]"}}),
      ElementsAre("/shop/cart/ []"));
}

TEST(EntryPointTest, ResolvesActionInLaravelControllerGroup) {
  EXPECT_THAT(
      list_guarded_routes({{"routes/web.php", R"(<?php
Route::controller(Orders::class)->group(function () { Route::get('/orders', 'show'); });)"},
                           {"Orders.php", "<?php class Orders { public function show() {} }"}}),
      ElementsAre("GET /orders []"));
}

TEST(EntryPointTest, TreatsDestructuredRequestAsInput) {
  const auto entry_points = find_in_files({{"app.js", "app.post('/a', ({ body }, res) => {});"}});
  ASSERT_EQ(entry_points.size(), 1);
  EXPECT_EQ(entry_points.front().inputs.size(), 1);
}

TEST(EntryPointTest, ListsPhpScriptsButNotIncludedFiles) {
  EXPECT_THAT(
      list_guarded_routes({{"edit.php", "<?php require 'gate.php'; echo $_GET['id'];"},
                           {"gate.php", "<?php if (!$_COOKIE['id']) http_response_code(403);"},
                           {"model.php", "<?php require 'gate.php'; class Model {}"}}),
      ElementsAre("/edit.php [gate.php]"));
}

TEST(EntryPointTest, ExcludesInjectedParametersFromInputs) {
  const auto entry_points = find_in_files({{"A.java", R"(class A {
  @GetMapping("/a") String get(Model model, @RequestParam String name, Principal user) { return "a"; }
})"}});
  ASSERT_EQ(entry_points.size(), 1);
  EXPECT_EQ(entry_points.front().inputs.size(), 1);
}

TEST(EntryPointTest, ListsExportedFunctionsOnlyOnRequest) {
  const Files files{{"a.js", "function hidden(x) {}\nexports.parse = function (text) {};"},
                    {"b.py", "def load(path): pass\ndef _hidden(path): pass"}};
  EXPECT_THAT(find_in_files(files), ::testing::IsEmpty());
  const auto exported = find_in_files(files, true);
  EXPECT_THAT(exported | std::views::transform(&EntryPoint::name) | std::ranges::to<std::vector>(),
              ElementsAre("parse", "load"));
}

TEST(EntryPointTest, TerminatesOnCyclicMounts) {
  EXPECT_EQ(find_in_files({{"app.js", R"(const router = Router(), app = Router();
router.use('/a', app); app.use('/b', router);
router.get('/c', (req, res) => {});)"}})
                .size(),
            1);
}

/// Returns the missing guard of the first of `guard_sets`, which form one group.
std::string find_first_missing_guard(const std::vector<std::vector<std::string>>& guard_sets) {
  std::vector<GuardedHandler> handlers;
  handlers.reserve(guard_sets.size());
  for (const auto& guards : guard_sets) handlers.push_back({guards, {"group"}});
  const auto missing = find_missing_guards(handlers).front();
  return missing ? fmt::format("{} {}/{}", missing->name, missing->guarded_sibling_count,
                               missing->sibling_count)
                 : "";
}

TEST(MissingGuardTest, NamesMostFrequentGuardOfSiblings) {
  EXPECT_EQ(find_first_missing_guard({{}, {"login"}, {"login"}, {"admin"}, {}}), "login 2/4");
}

TEST(MissingGuardTest, RequiresMajorityOfSiblings) {
  EXPECT_EQ(find_first_missing_guard({{}, {"login"}, {"login"}, {}, {}}), "");
}

TEST(MissingGuardTest, ComparesReadsSeparatelyFromWrites) {
  std::vector<GuardedHandler> handlers(4, {{}, {"group"}, true});
  handlers.resize(12, {{"login"}, {"group"}, false});
  EXPECT_FALSE(find_missing_guards(handlers).front());
}

TEST(MissingGuardTest, AcceptsAlternativeGuard) {
  EXPECT_EQ(find_first_missing_guard({{"admin"}, {"login"}, {"login"}, {"login"}}), "");
}

TEST(MissingGuardTest, ReportsMissingSecondGuard) {
  EXPECT_EQ(find_first_missing_guard({{"login"}, {"login", "owner"}, {"owner", "login"}}),
            "owner 2/2");
}

}  // namespace
}  // namespace vulnlore::testing
