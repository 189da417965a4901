#include "advisory/locate/weaknesses.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/text.hpp"

namespace vulnlore::locate {
namespace {

struct Weakness {
  /// Comma-separated, lower-case substrings of a description, with hyphens replaced by spaces.
  std::string_view patterns;
  std::string_view mitigations;
};

constexpr std::array weaknesses = std::to_array<Weakness>({
    {"buffer overflow,out of bounds write,heap overflow,stack overflow,overrun,memory corruption,"
     "invalid write,oob write",
     "overflow overrun oob bounds buffer heap overwrite length size check corruption"},
    {"over read,overread,out of bounds read,out of bound read,invalid read,oob read,read past",
     "overread oobread oob bounds beyond past overrun overflow length remaining truncated check"},
    {"integer overflow,integer underflow,signedness,wraparound,wrap around,left shift,underflow",
     "overflow underflow integer wrap signed unsigned negative max shift cast"},
    {"off by one", "off one bounds overflow"},
    {"null pointer,null dereference,nullpointer,segmentation fault,segv",
     "null deref dereference segfault segv crash npe"},
    {"use after free,double free,invalid free,dangling", "uaf free freed double dangling"},
    {"memory leak", "leak leaks free destroy release memory"},
    {"uninitialized,uninitialised", "uninitialized initialize memset calloc zero"},
    {"infinite loop,endless loop,hang,cpu consumption", "infinite endless loop hang stuck eof"},
    {"recursion,stack consumption,stack exhaustion,deeply nested,stackoverflow",
     "recursion recursive depth nesting limit stack"},
    {"division by zero,divide by zero,floating point exception", "division divide zero fpe"},
    {"assertion", "assert assertion abort"},
    {"memory consumption,memory allocation,resource consumption,exhaust,out of memory,outofmemory,"
     "oome,unbounded,large amount",
     "limit max maximum oom oome allocation large exceed huge dos"},
    {"regular expression,redos", "regex regexp backtracking redos pattern"},
    {"cross site scripting,xss,html injection,arbitrary web script",
     "xss escape html encode sanitize script csp"},
    {"request forgery,csrf,xsrf", "csrf xsrf token origin referer"},
    {"server side request,ssrf", "ssrf whitelist allowlist host url protocol"},
    {"external entity,external entities,xxe,entity expansion",
     "xxe doctype dtd entities external feature secure processing disallow"},
    {"traversal,zip slip,dot dot,../,arbitrary files,symlink",
     "traversal canonical normalize outside slip dotdot relative absolute symlink path"},
    {"deserializ,deserialis,serialized,unmarshal,gadget,polymorphic",
     "deserialization whitelist blacklist allowlist trusted block gadget resolve serializable"},
    {"sql injection", "sql injection quote escape prepared"},
    {"command injection,shell metacharacter,arbitrary commands", "shell quote escape injection"},
    {"expression language,ognl,spel,template injection,jndi",
     "ognl spel expression evaluation excluded jndi sandbox"},
    {"smuggling,response splitting,crlf,header injection",
     "smuggling header whitespace crlf newline chunked transfer rfc reject"},
    {"open redirect,redirect users", "redirect url netloc slash"},
    {"hostname,host name,man in the middle,mitm,certificate",
     "hostname verify verification certificate tls ssl identification"},
    {"timing,side channel,oracle", "constant timing blinding equal comparison"},
    {"random,predictable,entropy,brute force", "random secure entropy seed"},
    {"temporary file,temporary director,world readable,permissions",
     "temp tmp mkstemp permissions umask chmod posix"},
    {"log file,logs ,logged,plain text,plaintext,cleartext",
     "log mask redact hide password sensitive secret"},
    {"authentication,authorization,access control,access restriction,privilege",
     "auth authorization permission role access deny acl privilege"},
    {"race condition,concurren,thread safe", "race lock synchronized concurrent atomic"},
    {"format string", "format printf"},
});

}  // namespace

std::vector<std::string_view> find_mitigation_words(std::string_view description) {
  auto text = to_lower(description);
  std::ranges::replace(text, '-', ' ');
  const auto occurs_at_word_start = [&](std::string_view pattern) {
    for (auto offset = text.find(pattern); offset != std::string::npos;
         offset = text.find(pattern, offset + 1)) {
      if (offset == 0 || !is_letter(text[offset - 1])) return true;
    }
    return false;
  };
  std::vector<std::string_view> words;
  for (const auto& [patterns, mitigations] : weaknesses) {
    if (std::ranges::any_of(split_text(patterns, ','), occurs_at_word_start)) {
      std::ranges::copy(split_text(mitigations, ' '), std::back_inserter(words));
    }
  }
  return words;
}

}  // namespace vulnlore::locate
