#include "app/html/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace vulnlore::html {
namespace {

constexpr double width = 540;
constexpr double left = 58;
constexpr double right = width - 16;
constexpr double top = 32;
constexpr double bottom = 300;
constexpr double legend_top = bottom + 56;
constexpr double line_height = 17;
constexpr double character_width = 6.8;
constexpr std::size_t color_count = 8;
/// A line series with more points is drawn without point markers.
constexpr std::size_t max_marked_points = 30;

std::string format_coordinate(double value) { return fmt::format("{:.1f}", value); }

class Axis {
 public:
  Axis(double from, double to) : from_(from), to_(to) {}

  void include_value(double value) {
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
  }

  /// Extends the range to round numbers and returns the tick values.
  std::vector<double> compute_ticks() {
    if (low_ > high_) low_ = high_ = 0;
    const double min_range = std::max(std::abs(high_) * 1e-3, 1e-9);
    if (high_ - low_ < min_range) high_ = low_ + (low_ == 0 ? 1 : min_range);
    const double raw_step = (high_ - low_) / 6;
    double step = std::pow(10, std::floor(std::log10(raw_step)));
    step *= raw_step > 5 * step ? 10 : raw_step > 2 * step ? 5 : raw_step > step ? 2 : 1;
    std::vector<double> ticks;
    const auto last = std::lround(std::ceil(high_ / step - 1e-9));
    for (auto tick = std::lround(std::floor(low_ / step + 1e-9)); tick <= last; ++tick) {
      ticks.push_back(tick * step);
    }
    low_ = ticks.front();
    high_ = ticks.back();
    return ticks;
  }

  double operator()(double value) const {
    return from_ + (to_ - from_) * (value - low_) / (high_ - low_);
  }

 private:
  double from_;
  double to_;
  double low_ = std::numeric_limits<double>::infinity();
  double high_ = -std::numeric_limits<double>::infinity();
};

Html draw_label(const Html& text, double x, double y, const std::string& anchor = "middle") {
  return make_element(
      "text", text,
      {{"x", format_coordinate(x)}, {"y", format_coordinate(y)}, {"text-anchor", anchor}});
}

Html draw_path(const std::string& path, const std::string& color, Mark mark = Mark::line,
               int thickness = 1) {
  const auto style = fmt::format("fill:none;stroke:{};stroke-width:{}{}", color, thickness,
                                 mark == Mark::dashed_line ? ";stroke-dasharray:6 4" : "");
  return make_element("path", {}, {{"d", path}, {"style", style}});
}

Html draw_dot(double x, double y, double radius, const Html& tooltip = {}) {
  return make_element("circle", tooltip,
                      {{"cx", format_coordinate(x)},
                       {"cy", format_coordinate(y)},
                       {"r", format_coordinate(radius)}});
}

Html draw_axes(const Plot& plot, Axis& x, Axis& y) {
  Html html = make_element("g", draw_label(plot.title, width / 2, 18), {{"font-weight", "bold"}});
  for (const double tick : x.compute_ticks()) {
    if (plot.x_label.empty()) break;
    html += draw_path(fmt::format("M{:.1f} {}v5", x(tick), bottom), "var(--faint)");
    html += draw_label(fmt::format("{:.6g}", tick), x(tick), bottom + 18);
  }
  for (const double tick : y.compute_ticks()) {
    if (plot.y_label.empty()) break;
    html += draw_path(fmt::format("M{} {:.1f}H{}", left, y(tick), right), "var(--rule)");
    html += draw_label(fmt::format("{:.6g}", tick), left - 6, y(tick) + 4, "end");
  }
  html += draw_path(fmt::format("M{} {}V{}H{}", left, top, bottom, right), "var(--faint)");
  html += draw_label(plot.x_label, (left + right) / 2, bottom + 36);
  return html + make_element("g", draw_label(plot.y_label, -(top + bottom) / 2, 12),
                             {{"transform", "rotate(-90)"}});
}

Html draw_series(const Series& series, const Axis& x, const Axis& y, const std::string& color) {
  Html marks;
  std::string path;
  for (const auto& point : series.points) {
    path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', x(point.x), y(point.y));
    if (point.error > 0) {
      marks += draw_path(fmt::format("M{:.1f} {:.1f}V{:.1f}", x(point.x), y(point.y - point.error),
                                     y(point.y + point.error)),
                         color);
    }
    if (series.points.size() <= max_marked_points) {
      const auto tooltip = fmt::format("{}: {:.4g}, {:.4g}", series.name, point.x, point.y);
      marks += draw_dot(x(point.x), y(point.y), 3, make_element("title", tooltip));
    } else if (series.mark == Mark::dots) {
      marks += draw_dot(x(point.x), y(point.y), 1.8);
    }
  }
  return series.mark == Mark::dots ? marks : draw_path(path, color, series.mark, 2) + marks;
}

}  // namespace

Html draw_plot(const Plot& plot) {
  Axis x(left, right);
  Axis y(bottom, top);
  auto finite_series = plot.series;
  for (auto& series : finite_series) {
    std::erase_if(series.points, [](const Point& point) {
      return !std::isfinite(point.x + point.y + point.error);
    });
    for (const auto& point : series.points) {
      x.include_value(point.x);
      y.include_value(point.y - point.error);
      y.include_value(point.y + point.error);
    }
  }
  auto html = draw_axes(plot, x, y);
  Point legend_position{left, legend_top};
  for (std::size_t index = 0; index < finite_series.size(); ++index) {
    const auto& series = finite_series[index];
    const auto color = fmt::format("var(--c{})", index % color_count);
    const double entry_width = 36 + character_width * series.name.size();
    if (legend_position.x > left && legend_position.x + entry_width > width)
      legend_position = {left, legend_position.y + line_height};
    const auto key =
        series.mark == Mark::dots
            ? draw_dot(legend_position.x + 12, legend_position.y - 4, 4)
            : draw_path(fmt::format("M{:.1f} {}h18", legend_position.x, legend_position.y - 4),
                        color, series.mark, 2);
    html += make_element(
        "g",
        draw_series(series, x, y, color) + key +
            draw_label(series.name, legend_position.x + 22, legend_position.y, "start"),
        {{"class", "series"}, {"style", "fill:" + color}});
    legend_position.x += entry_width;
  }
  return make_element("svg", html,
                      {{"class", "plot"},
                       {"role", "img"},
                       {"aria-label", plot.title},
                       {"viewBox", fmt::format("0 0 {} {}", width, legend_position.y + 10)}});
}

}  // namespace vulnlore::html
