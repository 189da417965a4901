#include "source/syntax/path_kind.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "base/text.hpp"
#include "base/words.hpp"

namespace vulnlore::syntax {
namespace {

using Confidence = NameMatch::Confidence;

bool has_any_suffix(std::string_view name, std::initializer_list<std::string_view> suffixes) {
  return std::ranges::any_of(suffixes, [&](auto suffix) { return name.ends_with(suffix); });
}

bool has_test_affix(std::string_view name) {
  const auto first = name.substr(0, name.find_first_of("-_"));
  const auto last = name.substr(name.find_last_of("-_.") + 1);
  static const WordSet words("test tests unittest unittests testsuite fuzzer fuzzers");
  return words.contains(first) || words.contains(last);
}

bool is_test_directory(std::string_view name) {
  static const WordSet names(
      "test tests unittest unittests testsuite testsuites testdata testfixtures itest itests "
      "systest systests __tests__ __mocks__ androidtest integrationtest googletest gtest oss-fuzz "
      "ossfuzz");
  // "integration-tests" is certain, whereas "lab-tests" may be a feature of the application.
  static const WordSet qualifiers(
      "unit integration functional system regression acceptance smoke e2e fuzz "
      "data fixtures utils helpers resources files");
  const auto separator = name.find_first_of("-_");
  const bool is_qualified = separator != std::string_view::npos && has_test_affix(name) &&
                            (qualifiers.contains(name.substr(0, separator)) ||
                             qualifiers.contains(name.substr(separator + 1)));
  return names.contains(name) || is_qualified ||
         has_any_suffix(name, {".test", ".tests", "unittest", "unittests", "testsuite"});
}

bool is_asset_directory(std::string_view name) {
  static const WordSet names(
      "static assets public www web webroot wwwroot webapp htdocs media resources themes templates "
      "js javascript javascripts jscripts scripts plugins");
  return names.contains(name);
}

/// The directories above the component that is being matched.
struct PathContext {
  bool is_javascript = false;
  bool is_at_root = true;
  bool is_in_assets = false;
  /// Directory names are then the components of a package name.
  bool is_in_java_package = false;
};

std::optional<NameMatch> match_vendored_directory(std::string_view name,
                                                  const PathContext& context) {
  static const WordSet certain_names(
      "vendored _vendor third_party third-party thirdparty 3rdparty 3rd_party 3rd-party _deps "
      "node_modules bower_components site-packages dist-packages .venv .tox");
  static const WordSet likely_names("vendor vendors deps external externals extern pods venv");
  static const WordSet library_names("lib libs libraries");
  if (context.is_in_java_package) return std::nullopt;
  const bool is_script_asset = context.is_javascript && context.is_in_assets;
  // Deeper in an application, a vendor may be a supplier: "Controllers/Vendor/".
  if (certain_names.contains(name) || (context.is_at_root && name == "vendor") ||
      (is_script_asset && name.starts_with("vendor") && likely_names.contains(name))) {
    return NameMatch{PathKind::vendored, Confidence::certain};
  }
  if (likely_names.contains(name)) return NameMatch{PathKind::vendored, Confidence::likely};
  // A Node.js package keeps its own sources in `lib/`.
  if (context.is_at_root && name == "lib") return std::nullopt;
  if (context.is_javascript && (is_asset_directory(name) || library_names.contains(name))) {
    return NameMatch{PathKind::vendored, Confidence::possible};
  }
  return std::nullopt;
}

std::optional<NameMatch> match_directory(std::string_view name, const PathContext& context) {
  static const WordSet likely_test_names("testing testcases regress fuzz fuzzing");
  static const WordSet generated_names(
      "generated generated-sources generated-src __generated__ gen-java gen-cpp gen-py cmakefiles");
  if (is_test_directory(name))
    return NameMatch{PathKind::test,
                     context.is_in_java_package ? Confidence::likely : Confidence::certain};
  if (has_test_affix(name) || likely_test_names.contains(name))
    return NameMatch{PathKind::test, Confidence::likely};
  if (generated_names.contains(name)) return NameMatch{PathKind::generated, Confidence::certain};
  if (name == "dist") return NameMatch{PathKind::generated, Confidence::likely};
  return match_vendored_directory(name, context);
}

std::optional<NameMatch> match_test_file(std::string_view name, std::string_view stem) {
  // The test runners of these languages reserve the suffixes.
  const bool is_script = has_any_suffix(name, {"js", "jsx", "ts", "tsx"});
  if (has_any_suffix(name, {"_test.go", "_spec.rb"}) || name == "conftest.py" ||
      stem.ends_with("_unittest") ||
      (is_script && has_any_suffix(stem, {".test", ".spec", ".stories"}))) {
    return NameMatch{PathKind::test, Confidence::certain};
  }
  // "LoginIT" is an integration test, and "JIT" is not.
  const bool is_integration_test =
      stem.size() > 2 && stem.ends_with("IT") && !is_upper(stem[stem.size() - 3]);
  if (has_test_affix(to_lower(stem)) || is_integration_test ||
      has_any_suffix(stem, {"Test", "Tests", "TestCase", ".spec", "_spec"})) {
    return NameMatch{PathKind::test, Confidence::likely};
  }
  return std::nullopt;
}

std::optional<NameMatch> match_file(std::string_view name) {
  static const WordSet libraries(
      "ace angular backbone bootstrap ckeditor codemirror d3 dojo handlebars highcharts jquery "
      "knockout lodash modernizr moment mootools prototype require select2 swagger tinymce "
      "underscore yui");
  const auto stem = name.substr(0, name.rfind('.'));
  if (const auto match = match_test_file(name, stem)) return match;
  if (has_any_suffix(name, {".min.js", ".min.mjs"}) ||
      has_any_suffix(
          stem, {".pb", "_pb2", "_pb2_grpc", ".pb-c", "_generated", ".generated", ".Designer"})) {
    return NameMatch{PathKind::generated, Confidence::certain};
  }
  if (name.ends_with(".js") &&
      libraries.contains(to_lower(stem.substr(0, stem.find_first_of(".-"))))) {
    return NameMatch{PathKind::vendored, Confidence::likely};
  }
  if (has_any_suffix(stem, {".min", "-min", ".bundle", ".pack"}))
    return NameMatch{PathKind::generated, Confidence::likely};
  return std::nullopt;
}

}  // namespace

std::vector<NameMatch> match_path_names(std::string_view path) {
  static const WordSet package_roots("java org com");
  std::vector<NameMatch> matches;
  const auto add_match = [&](std::optional<NameMatch> match, std::size_t prefix_size) {
    if (match) matches.push_back({match->kind, match->confidence, prefix_size});
  };
  PathContext context{.is_javascript = path.ends_with(".js")};
  std::size_t begin = 0;
  for (auto slash = path.find('/'); slash != std::string_view::npos;
       slash = path.find('/', begin)) {
    const auto name = to_lower(path.substr(begin, slash - begin));
    begin = slash + 1;
    if (name.empty()) continue;
    add_match(match_directory(name, context), begin);
    context.is_at_root = false;
    context.is_in_assets |= is_asset_directory(name);
    context.is_in_java_package |= package_roots.contains(name) && path.ends_with(".java");
  }
  add_match(match_file(path.substr(begin)), path.size());
  return matches;
}

PathKind classify_path(std::string_view path) {
  for (const auto& match : match_path_names(path)) {
    if (match.confidence != Confidence::possible) return match.kind;
  }
  return PathKind::product;
}

std::string_view describe_path_kind(PathKind kind) {
  constexpr std::array names = {"product code", "test code", "vendored code", "generated code"};
  return names.at(std::to_underlying(kind));
}

}  // namespace vulnlore::syntax
