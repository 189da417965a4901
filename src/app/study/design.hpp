#pragma once

// A study design, as read from YAML. Settings are uninterpreted strings at this level.

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace vulnlore::study {

using StudySettings = std::map<std::string, std::string>;

struct Experiment {
  /// The experiment's identifier, and the base name of its CSV file.
  std::string name;
  std::string title;
  std::string note;
  /// The setting for the x axis; empty if the results are not plotted.
  std::string plot;
  std::size_t line = 0;
  /// The Cartesian product of the list-valued settings.
  std::vector<StudySettings> cells;
};

struct StudyDesign {
  std::filesystem::path file;
  std::string kind;
  std::string title;
  std::string note;
  std::filesystem::path data;
  std::vector<Experiment> experiments;
};

StudyDesign read_design(const std::filesystem::path& file);

/// Parses `text` as the value of setting `name`. Throws, naming `name`, if `text` is invalid.
double parse_number_setting(const std::string& text, const std::string& name);
std::size_t parse_count_setting(const std::string& text, const std::string& name);
/// Formats `settings` as "name=value ...".
std::string format_settings(const StudySettings& settings);

}  // namespace vulnlore::study
