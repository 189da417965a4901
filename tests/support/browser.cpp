#include "support/browser.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/error.hpp"

namespace vulnlore::testing {

using nlohmann::json;

Browser::Browser() {
  home_.write_file("log", "");
  // Firefox loads GTK from its conda environment.
  const auto command = fmt::format(
      "cd {} && export HOME=$PWD TMPDIR=$PWD bin=$(dirname \"$(command -v geckodriver)\") && "
      "LD_LIBRARY_PATH=$bin/../lib exec geckodriver --port 0 --websocket-port 0 "
      "--binary \"$bin/FirefoxApp/firefox\" >log 2>&1",
      quote_for_shell(home_.get_path().string()));
  driver_ = fork();
  if (driver_ < 0) throw Error("cannot start geckodriver");
  if (driver_ == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    execlp("sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }
  try {
    start_session();
  } catch (...) {
    stop_driver();
    throw;
  }
}

Browser::~Browser() { stop_driver(); }

void Browser::start_session() {
  constexpr std::string_view announcement = "Listening on ";
  for (int attempt = 0; url_.empty(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    const auto log = home_.read_file("log");
    const auto offset = log.find(announcement);
    if (const auto end = log.find('\n', offset); end != std::string::npos) {
      url_ = "http://" + log.substr(0, end).substr(offset + announcement.size());
    }
    if (attempt == 1000) throw Error("geckodriver did not start: " + log);
  }
  // Offline mode stops Firefox's background requests; test pages are local files.
  const auto* capabilities = R"({"capabilities": {"alwaysMatch": {"moz:firefoxOptions": {
      "args": ["-headless", "-offline"], "prefs": {"network.dns.disabled": true}}}}})";
  url_ += "/session/" +
          json::parse(send_request("/session", capabilities))["sessionId"].get<std::string>();
}

void Browser::stop_driver() const {
  kill(-driver_, SIGKILL);
  waitpid(driver_, nullptr, 0);
}

std::string Browser::send_request(const std::string& path, const std::string& body) {
  home_.write_file("request", body);
  const auto result = home_.run_shell(
      fmt::format("curl -sS --noproxy '*' --max-time 120 -H 'Content-Type: application/json' "
                  "--data-binary @request {}",
                  quote_for_shell(url_ + path)));
  if (result.status != 0) throw Error("browser: " + result.err);
  const auto value = json::parse(result.out)["value"];
  if (value.contains("stacktrace"))
    throw Error("browser: " + value["message"].dump() + home_.read_file("log"));
  return value.dump();
}

void Browser::open_page(const std::filesystem::path& page) {
  send_request("/url", json{{"url", "file://" + std::filesystem::absolute(page).string()}}.dump());
}

std::string Browser::evaluate_expression(const std::string& expression) {
  const json request{{"script", "return (" + expression + ")"}, {"args", json::array()}};
  const auto value = json::parse(send_request("/execute/sync", request.dump()));
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string Browser::find_element_path(const std::string& selector) {
  const json request{{"using", "css selector"}, {"value", selector}};
  return "/element/" +
         json::parse(send_request("/element", request.dump())).front().get<std::string>();
}

void Browser::click_element(const std::string& selector) {
  send_request(find_element_path(selector) + "/click", "{}");
}

void Browser::type_text(const std::string& selector, const std::string& keys) {
  send_request(find_element_path(selector) + "/value", json{{"text", keys}}.dump());
}

}  // namespace vulnlore::testing
