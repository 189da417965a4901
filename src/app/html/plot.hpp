#pragma once

#include <string>
#include <vector>

#include "app/html/html.hpp"

namespace vulnlore::html {

struct Point {
  double x = 0;
  double y = 0;
  /// Half-length of the vertical error bar.
  double error = 0;
};

enum class Mark { line, dashed_line, dots };

struct Series {
  std::string name;
  /// Non-finite points are skipped.
  std::vector<Point> points;
  Mark mark = Mark::line;
};

struct Plot {
  std::string title;
  /// An empty label also hides the axis ticks.
  std::string x_label;
  std::string y_label;
  std::vector<Series> series;
};

/// Returns inline SVG with a legend, in the page's colors. The axis ranges fit the points.
Html draw_plot(const Plot& plot);

}  // namespace vulnlore::html
