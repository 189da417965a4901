#include "app/study/cell.hpp"

#include <fmt/format.h>

#include <chrono>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "base/logging.hpp"
#include "base/storage/format_version.hpp"

namespace vulnlore::study {

using nlohmann::json;

constexpr int cell_format = 1;

void execute_cell(StudyCell& cell, const StudyKind& kind, const std::filesystem::path& directory) {
  const auto start_time = std::chrono::steady_clock::now();
  try {
    cell.records = kind.run_cell(cell, {directory / "work" / cell.id, directory / "shared"});
    cell.state = StudyCell::State::done;
  } catch (const std::exception& failure) {
    mark_cell_failed(cell, failure.what());
  }
  cell.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_time).count();
}

void mark_cell_failed(StudyCell& cell, const std::string& error) {
  cell.state = StudyCell::State::failed;
  cell.error = error;
  log_warning(fmt::format("cell {} failed: {}", cell.id, cell.error));
}

std::string serialize_cell_result(const StudyCell& cell) {
  json saved{{"format", cell_format},
             {"settings", cell.settings},
             {"seconds", cell.seconds},
             {"records", json::array()}};
  if (cell.state == StudyCell::State::failed) saved["error"] = cell.error;
  for (const auto& [labels, values] : cell.records) {
    saved["records"].push_back({{"labels", labels}, {"values", values}});
  }
  return saved.dump(-1, ' ', false, json::error_handler_t::replace) + '\n';
}

void parse_cell_result(std::string_view text, StudyCell& cell) {
  const auto saved = json::parse(text);
  storage::check_version("study cell", saved.at("format"), cell_format);
  cell.state = saved.contains("error") ? StudyCell::State::failed : StudyCell::State::done;
  cell.error = saved.value("error", "");
  cell.seconds = saved.at("seconds");
  cell.records.clear();
  for (const auto& saved_record : saved.at("records")) {
    auto& record = cell.records.emplace_back(saved_record.at("labels"));
    for (const auto& [name, value] : saved_record.at("values").items()) {
      if (!value.is_null()) record.values[name] = value;
    }
  }
}

}  // namespace vulnlore::study
