#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "support/scratch_directory.hpp"

namespace vulnlore::testing {

/// Headless Firefox, controlled through WebDriver. Startup takes seconds, so use one per test.
class Browser {
 public:
  Browser();
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  void open_page(const std::filesystem::path& page);
  /// Evaluates a JavaScript `expression`. Returns a string value verbatim and other values as JSON.
  std::string evaluate_expression(const std::string& expression);
  /// `click_element` and `type_text` act on the first element that matches the CSS `selector`.
  void click_element(const std::string& selector);
  void type_text(const std::string& selector, const std::string& keys);

 private:
  /// Returns the `value` member of the response as JSON text.
  std::string send_request(const std::string& path, const std::string& body);
  std::string find_element_path(const std::string& selector);
  void start_session();
  void stop_driver() const;

  ScratchDirectory home_;
  pid_t driver_ = 0;
  std::string url_;
};

}  // namespace vulnlore::testing
