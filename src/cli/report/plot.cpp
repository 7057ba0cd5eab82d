#include "report/plot.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <numeric>
#include <sstream>

#include "text.hpp"

namespace evenly::cli {
namespace {

constexpr double left_margin = 66;
constexpr double right_margin = 18;
constexpr double top_margin = 26;
constexpr double bottom_margin = 44;

std::string pixels(double value) { return fixed(value, 1); }

struct Tick {
    double value;
    std::string label;
};

// With the digits that tell it from a value `step` away.
std::string tick_label(double value, double step) {
    if (value == 0) return "0";
    const double size = std::floor(std::log10(std::abs(value)));
    const double last_digit = std::floor(std::log10(step) + 1e-9);
    std::ostringstream text;
    const double digits = 1 + size - (size < 6 ? std::min(last_digit, 0.0) : last_digit);
    text << std::setprecision(static_cast<int>(digits)) << value;
    return text.str();
}

// At multiples of 1, 2 or 5 times a power of ten.
std::vector<Tick> ticks_of(const Axis &axis, double most) {
    const double least_step = (axis.high - axis.low) / most;
    const double power = std::pow(10, std::floor(std::log10(least_step)));
    double step = power * (least_step <= 2 * power ? 2 : least_step <= 5 * power ? 5 : 10);
    if (axis.ticks == Axis::Ticks::whole_numbers || axis.ticks == Axis::Ticks::powers_of_ten)
        step = std::max(step, 1.0);

    std::vector<Tick> ticks;
    for (int i = 0; i <= most; ++i) {
        const double value = (std::ceil(axis.low / step) + i) * step;
        if (!(value <= axis.high + 1e-6 * step)) break;
        if (axis.ticks == Axis::Ticks::percentages)
            ticks.push_back({value, rounded(100 * value) + "%"});
        else if (axis.ticks == Axis::Ticks::powers_of_ten)
            ticks.push_back({value, rounded(std::pow(10, value))});
        else
            ticks.push_back({value, tick_label(value, step)});
    }
    return ticks;
}

Html line(const char *style, double x1, double y1, double x2, double y2) {
    const std::string path =
        concat("M", pixels(x1), " ", pixels(y1), "L", pixels(x2), " ", pixels(y2));
    return element("path", {{"class", style}, {"d", path}}, {});
}

Html label(const char *style, double x, double y, const std::string &text) {
    return element("text", {{"class", style}, {"x", pixels(x)}, {"y", pixels(y)}}, text);
}

} // namespace

Axis::Axis(std::string name, double from, double to, Ticks style)
    : title(std::move(name)), low(std::clamp(from, -1e300, 1e300)),
      high(std::clamp(to, -1e300, 1e300)), ticks(style) {
    if (high - low > 1e-13 * std::abs(low) + 1e-300) return;
    const double margin = std::max(1.0, 0.1 * std::abs(low));
    low -= margin;
    high += margin;
}

double Axis::share(double value) const {
    return value > low ? std::min((value - low) / (high - low), 1.0) : 0;
}

int Axis::bin(double value, int bins) const {
    return std::min(static_cast<int>(share(value) * bins), bins - 1);
}

Values histogram(const Axis &axis, int bins, const Values &values, const Values &masses) {
    Values shares(bins);
    for (size_t i = 0; i < values.size(); ++i)
        shares[axis.bin(values[i], bins)] += masses.empty() ? 1 : masses[i];
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double &share : shares) share /= total;
    return shares;
}

Html legend_key(const char *colour, const std::string &name) {
    return element("span", element("i", {{"class", colour}}, {}) + name);
}

Plot::Plot(Axis x, Axis y, double width, double height)
    : x_(std::move(x)), y_(std::move(y)), width_(width), height_(height) {}

double Plot::left(double x) const {
    return left_margin + x_.share(x) * (width_ - left_margin - right_margin);
}

double Plot::top(double y) const {
    return top_margin + (1 - y_.share(y)) * (height_ - top_margin - bottom_margin);
}

std::string Plot::point(double x, double y) const {
    return concat(pixels(left(x)), ",", pixels(top(y)), " ");
}

void Plot::curve(const Values &xs, const Values &ys, const char *colour, const std::string &name) {
    std::string points;
    for (size_t i = 0; i < xs.size(); ++i)
        if (std::isfinite(ys[i])) points += point(xs[i], ys[i]);
    if (points.empty()) return;
    if (xs.size() == 1) points += points; // shows as a dot
    marks_ += element("polyline", {{"class", concat("curve ", colour)}, {"points", points}}, {});
    key(colour, name);
}

void Plot::bins(const Values &heights, const char *colour, const std::string &name) {
    const auto edge = [&](size_t i) {
        return x_.at(static_cast<double>(i) / static_cast<double>(heights.size()));
    };
    std::string points = point(x_.low, 0);
    for (size_t i = 0; i < heights.size(); ++i)
        points += point(edge(i), heights[i]) + point(edge(i + 1), heights[i]);
    points += point(x_.high, 0);
    marks_ += element("polyline", {{"class", concat("bins ", colour)}, {"points", points}}, {});
    key(colour, name);
}

void Plot::cells(const Values &strengths, int columns, const char *colour) {
    const int rows = static_cast<int>(strengths.size()) / columns;
    const double width = (left(x_.high) - left(x_.low)) / columns;
    const double height = (top(y_.low) - top(y_.high)) / rows;
    Html cells;
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column)
            if (const double strength = strengths[row * columns + column]; strength > 0)
                cells += element("rect",
                                 {{"x", pixels(left(x_.low) + column * width)},
                                  {"y", pixels(top(y_.low) - (row + 1) * height)},
                                  {"width", pixels(width - 0.6)},
                                  {"height", pixels(height - 0.6)},
                                  {"opacity", fixed(std::max(strength, 0.04), 2)}},
                                 {});
    marks_ += element("g", {{"class", colour}}, cells);
}

void Plot::dots(const Values &xs, const Values &ys, const char *colour) {
    std::string path; // a line of no length shows as its round cap
    for (size_t i = 0; i < xs.size(); ++i) path += concat("M", point(xs[i], ys[i]), "h0");
    marks_ += element("path", {{"class", concat("dots ", colour)}, {"d", path}}, {});
}

void Plot::estimate(double x, double y, double low, double high, const char *colour,
                    const std::string &text) {
    constexpr double room = 13;
    const auto is_taken = [&](double across) {
        return std::any_of(taken_.begin(), taken_.end(), [&](const auto &other) {
            return std::abs(other.first - across) < room && std::abs(other.second - top(y)) < room;
        });
    };
    double offset = room; // right, left, further right, and so on
    while (is_taken(left(x) + offset)) offset = offset > 0 ? -offset : room - offset;
    taken_.emplace_back(left(x) + offset, top(y));
    const Html dot =
        element("path", {{"class", "dots large"}, {"d", "M" + point(x, y) + "h0"}}, {});
    marks_ += element("g", {{"class", colour}},
                      line("interval", left(x), top(low), left(x), top(high)) + dot +
                          label("middle title", left(x) + offset, top(y) + 4, text));
}

void Plot::key(const char *colour, const std::string &name) { legend_ += legend_key(colour, name); }

void Plot::mark(double x, const std::string &text) {
    marks_ += line("mark", left(x), top(y_.low), left(x), top_margin - 2);
    const double share = x_.share(x);
    marks_ += label(share < 0.2   ? "start"
                    : share > 0.8 ? "end"
                                  : "middle",
                    left(x), top_margin - 7, text);
}

Html Plot::axes() const {
    const double bottom = top(y_.low);
    Html axes;
    for (const Tick &tick : ticks_of(y_, 6)) {
        axes += line("grid", left(x_.low), top(tick.value), left(x_.high), top(tick.value));
        axes += label("end", left_margin - 7, top(tick.value) + 4, tick.label);
    }
    for (const Tick &tick : ticks_of(x_, width_ / 65)) {
        axes += line("axis", left(tick.value), bottom, left(tick.value), bottom + 4);
        axes += label("middle", left(tick.value), bottom + 18, tick.label);
    }
    axes += line("axis", left(x_.low), bottom, left(x_.high), bottom);
    axes += label("middle title", left(x_.at(0.5)), height_ - 6, x_.title);
    return axes + element("g", {{"transform", "rotate(-90)"}},
                          label("middle title", -top(y_.at(0.5)), 12, y_.title));
}

Html Plot::finish(const std::string &description) const {
    const std::string box = concat("0 0 ", pixels(width_), " ", pixels(height_));
    // On a narrow screen a chart scrolls, rather than shrink until it cannot be read.
    const std::string least = concat("min-width:", pixels(0.7 * width_), "px");
    const Html svg = element(
        "svg", {{"viewBox", box}, {"style", least}, {"role", "img"}, {"aria-label", description}},
        axes() + marks_);
    return element("div", {{"class", "legend"}}, legend_) +
           element("div", {{"class", "scroll"}}, svg);
}

} // namespace evenly::cli
