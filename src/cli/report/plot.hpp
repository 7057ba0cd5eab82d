// A chart in inline SVG: two axes, and marks in the data's units. Colours come from the page's
// style sheet, by class name.
#pragma once

#include <string>
#include <vector>

#include "report/distribution.hpp"
#include "report/html.hpp"

namespace evenly::cli {

struct Axis {
    enum class Ticks { numbers, whole_numbers, percentages, powers_of_ten };

    // An empty range is widened.
    Axis(std::string name, double from, double to, Ticks style = Ticks::numbers);

    // 0 at the low end and 1 at the high end. What lies beyond an end is drawn at that end.
    double share(double value) const;
    double at(double share) const { return low + share * (high - low); }
    int bin(double value, int bins) const;

    std::string title;
    double low;
    double high;
    Ticks ticks; // with powers_of_ten, values are logarithms to base 10
};

// The share of the total mass in each of `bins` equal bins. Without `masses` each value has 1.
Values histogram(const Axis &axis, int bins, const Values &values, const Values &masses = {});

class Plot {
  public:
    Plot(Axis x, Axis y, double width, double height);

    // A `name` goes into the legend.
    void curve(const Values &xs, const Values &ys, const char *colour, const std::string &name);
    // The outline of equal bins across the x axis.
    void bins(const Values &heights, const char *colour, const std::string &name);
    // A grid over both axes, row after row from the bottom. Strengths are from 0 to 1.
    void cells(const Values &strengths, int columns, const char *colour);
    void dots(const Values &xs, const Values &ys, const char *colour);
    // A labelled dot, on a bar from `low` to `high`. Its label gives way to those of earlier dots.
    void estimate(double x, double y, double low, double high, const char *colour,
                  const std::string &label);
    // A legend entry for marks that make none.
    void key(const char *colour, const std::string &name);
    // A labelled vertical line.
    void mark(double x, const std::string &label);

    // `description` is read to those who cannot see the chart.
    Html finish(const std::string &description) const;

  private:
    double left(double x) const;
    double top(double y) const;
    std::string point(double x, double y) const;
    Html axes() const;

    Axis x_;
    Axis y_;
    double width_;
    double height_;
    Html marks_;
    Html legend_;
    std::vector<std::pair<double, double>> taken_; // the pixels of estimates' labels
};

// One entry of a legend.
Html legend_key(const char *colour, const std::string &name);

} // namespace evenly::cli
