// PEP 440. Invalid versions sort before all valid ones, as in setuptools' LegacyVersion.

#include <optional>

#include "advisory/version/schemes.hpp"
#include "base/text.hpp"

namespace vulnlore::version {
namespace {

enum class Phase { development, alpha, beta, candidate, release };

struct Pep440 {
  std::string epoch;
  std::vector<std::string> release;
  Phase phase = Phase::release;
  std::string pre;
  std::optional<std::string> post;
  std::optional<std::string> dev;
  std::vector<std::string> local;
};

void skip_separator(std::string_view& text) {
  if (text.find_first_of(".-_") == 0) text.remove_prefix(1);
}

/// Consumes a suffix such as ".post2" whose label is in `labels`, and returns its number.
std::optional<std::string> consume_suffix(std::string_view& text,
                                          std::initializer_list<std::string_view> labels) {
  auto rest = text;
  skip_separator(rest);
  const auto* label =
      std::ranges::find_if(labels, [&](auto prefix) { return rest.starts_with(prefix); });
  if (label == labels.end()) return std::nullopt;
  rest.remove_prefix(label->size());
  skip_separator(rest);
  const auto number = consume_while(rest, is_digit);
  text = rest;
  return std::string(number);
}

bool consume_separator_before_digit(std::string_view& text, char separator) {
  const bool found = text.size() > 1 && text[0] == separator && is_digit(text[1]);
  if (found) text.remove_prefix(1);
  return found;
}

std::optional<Pep440> parse_pep440(std::string_view version) {
  const auto lower = to_lower(strip_version_prefix(version));
  auto [rest, local] = split_once(lower, '+');
  Pep440 parsed{.local = split_alphanumeric_runs(local)};
  if (const auto [epoch, after] = split_once(rest, '!'); !after.empty()) {
    parsed.epoch = epoch;
    rest = after;
  }
  do {
    parsed.release.emplace_back(consume_while(rest, is_digit));
  } while (consume_separator_before_digit(rest, '.'));
  const auto consume_phase = [&](Phase phase, std::initializer_list<std::string_view> labels) {
    if (parsed.phase != Phase::release) return;
    if (const auto number = consume_suffix(rest, labels)) {
      parsed.phase = phase;
      parsed.pre = *number;
    }
  };
  consume_phase(Phase::alpha, {"alpha", "a"});
  consume_phase(Phase::beta, {"beta", "b"});
  consume_phase(Phase::candidate, {"preview", "pre", "rc", "c"});
  parsed.post = consume_separator_before_digit(rest, '-')
                    ? std::string(consume_while(rest, is_digit))
                    : consume_suffix(rest, {"post", "rev", "r"});
  parsed.dev = consume_suffix(rest, {"dev"});
  if (parsed.dev && !parsed.post && parsed.phase == Phase::release) {
    parsed.phase = Phase::development;
  }
  if (!rest.empty() || parsed.release.front().empty()) return std::nullopt;
  return parsed;
}

}  // namespace

Order compare_pypi(std::string_view left, std::string_view right) {
  const auto a = parse_pep440(left);
  const auto b = parse_pep440(right);
  if (!a && !b) return compare_generic(left, right);
  if (!a || !b) return a.has_value() <=> b.has_value();
  for (const Order order :
       {compare_numbers(a->epoch, b->epoch),
        compare_padded(a->release, b->release, {}, compare_numbers), Order(a->phase <=> b->phase),
        compare_numbers(a->pre, b->pre), Order(a->post.has_value() <=> b->post.has_value()),
        compare_numbers(a->post.value_or(""), b->post.value_or("")), Order(!a->dev <=> !b->dev),
        compare_numbers(a->dev.value_or(""), b->dev.value_or(""))}) {
    if (order != 0) return order;
  }
  return compare_lists(a->local, b->local, compare_words_then_numbers);
}

}  // namespace vulnlore::version
