#include "report/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/parts.hpp"
#include "report/plot.hpp"

namespace evenly::cli {
namespace {

constexpr double full_width = 940;
constexpr double half_width = 450;
constexpr double chart_height = 270;

struct Series {
    const Distribution *values;
    const char *colour;
    std::string name;
};

double largest(const Values &values) { return *std::max_element(values.begin(), values.end()); }

Axis share_axis(const char *title, double tallest) {
    return {title, 0, 1.05 * tallest, Axis::Ticks::percentages};
}

int bins_for(int64_t count, int most) {
    return std::clamp(static_cast<int>(1.2 * std::sqrt(static_cast<double>(count))), 10, most);
}

std::vector<Series> log_density_series(const Findings &findings) {
    const Evidence &evidence = findings.evidence;
    std::vector<Series> series;
    if (evidence.training.empty())
        series.push_back({&evidence.data.log_density, "blue", findings.data_name});
    else
        series.push_back({&evidence.training, "blue", "Training"});
    if (!evidence.held_out.empty()) series.push_back({&evidence.held_out, "green", "Held out"});
    if (evidence.compared)
        series.push_back({&evidence.compared->log_density, "orange", findings.compared_name});
    return series;
}

// Covers most of every set, but never so much that the first one shrinks to a sliver.
Axis log_density_axis(const std::vector<Series> &series) {
    const double first_low = series[0].values->quantile(0.01);
    const double first_high = series[0].values->quantile(1);
    double low = first_low;
    double high = first_high;
    for (const Series &one : series) {
        low = std::min(low, one.values->quantile(0.01));
        high = std::max(high, one.values->quantile(1));
    }
    const double width = first_high - first_low;
    low = std::max(low - 0.15 * width, first_low - 4 * width);
    return {"Log-density; the leftmost bin includes all lower values", low, high + 0.02 * width};
}

struct BinnedAxis {
    Axis axis;
    int bins;
};

// Whole numbers get the same number of values in every bin, or the picture would show stripes.
BinnedAxis coordinate_axis(const std::string &name, const Values &values, int bins) {
    const Distribution distribution(values);
    const double low = distribution.quantile(0.002);
    const double high = distribution.quantile(0.998);
    const auto is_whole = [](double value) { return value == std::round(value); };
    if (high - low > 1e6 || !std::all_of(values.begin(), values.end(), is_whole))
        return {{name, low - 0.05 * (high - low), high + 0.05 * (high - low)}, bins};
    const double each = std::ceil((high - low + 1) / bins);
    const int used = static_cast<int>(std::ceil((high - low + 1) / each));
    return {{name, low - 0.5, low - 0.5 + used * each, Axis::Ticks::whole_numbers}, used};
}

// The share of the rows, or of `masses`, in each cell of a picture of two coordinates.
struct Grid {
    explicit Grid(const Picture &shown) : picture(shown), x(axis(0)), y(axis(1)) {}

    BinnedAxis axis(size_t k) const {
        const int side = bins_for(static_cast<int64_t>(picture.weights.size()) / 8, 36);
        return coordinate_axis(picture.names[k], picture.coordinates[k], side);
    }

    Values shares(const Values &masses) const {
        const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
        Values cells(x.bins * y.bins);
        for (size_t i = 0; i < masses.size(); ++i)
            cells[y.axis.bin(picture.coordinates[1][i], y.bins) * x.bins +
                  x.axis.bin(picture.coordinates[0][i], x.bins)] += masses[i] / total;
        return cells;
    }
    Values row_shares() const { return shares(Values(picture.weights.size(), 1)); }

    Plot plot(Values cells, double fullest, const char *colour) const {
        for (double &share : cells) share = std::sqrt(share / fullest); // so that rare cells show
        Plot made(x.axis, y.axis, half_width, 400);
        made.cells(cells, x.bins, colour);
        return made;
    }

    const Picture &picture;
    BinnedAxis x, y;
};

Html titled(const Plot &plot, const std::string &title) {
    return element("div", element("h3", title) + plot.finish(title));
}

Html plane_picture(const Picture &picture) {
    const Grid grid(picture);
    const Values before = grid.row_shares();
    const Values after = grid.shares(picture.weights);
    const double fullest = std::max(largest(before), largest(after));
    return pair(titled(grid.plot(before, fullest, "blue"), "Before: where the rows are") +
                titled(grid.plot(after, fullest, "blue"), "After: where the weight is"));
}

// Two histograms along a picture's one coordinate: of its rows, and of other values or masses.
Html line_picture(const Picture &picture, const Values &others, const Values &masses,
                  const std::string &first_name, const std::string &second_name) {
    const Values &values = picture.coordinates[0];
    const auto [x, bins] = coordinate_axis(picture.names[0], values,
                                           bins_for(static_cast<int64_t>(others.size()), 80));
    const Values first = histogram(x, bins, values);
    const Values second = histogram(x, bins, others, masses);
    Plot plot(x, share_axis("Share", std::max(largest(first), largest(second))), full_width,
              chart_height);
    plot.bins(first, "blue", first_name);
    plot.bins(second, "orange", second_name);
    return plot.finish(concat("Along the one coordinate. ", first_name, ". ", second_name));
}

Html worst_case_plot(const Audited &audited, const std::optional<Gamma> &gamma, double width) {
    const double mean = audited.summary.loss;
    double low = std::min(mean, 0.0), high = audited.worst_cases.back();
    for (const Slice &slice : audited.slices) {
        low = std::min(low, slice.low);
        high = std::max(high, slice.loss);
    }
    const double end = audited.gammas.back();
    Plot plot({"γ: how far a test set lies from all rows", 0, end},
              {"Mean loss", low, high + 0.05 * (high - low)}, width, 340);
    plot.curve(audited.gammas, audited.worst_cases, "blue", "Worst case");
    plot.curve({0, end}, {mean, mean}, "grey", "All rows");
    if (gamma && gamma->is_finite()) plot.mark(gamma->gamma, "compared rows, estimated");
    for (size_t number = 0; number < audited.slices.size(); ++number) {
        const Slice &slice = audited.slices[number];
        plot.estimate(slice.gamma, slice.loss, slice.low, slice.high, "orange",
                      std::to_string(number));
    }
    if (!audited.slices.empty()) plot.key("orange", "Slices, with their intervals");
    return plot.finish("The worst-case loss at each gamma, and the loss of each slice");
}

} // namespace

Html log_density_chart(const Findings &findings) {
    const std::vector<Series> series = log_density_series(findings);
    const Axis x = log_density_axis(series);
    int bins = 90;
    for (const Series &one : series) bins = bins_for(one.values->size(), bins);
    std::vector<Values> shares;
    double tallest = 0;
    for (const Series &one : series) {
        shares.push_back(histogram(x, bins, one.values->sorted()));
        tallest = std::max(tallest, largest(shares.back()));
    }
    Plot plot(x, share_axis("Share of the set", tallest), full_width, 300);
    for (size_t i = 0; i < series.size(); ++i)
        plot.bins(shares[i], series[i].colour,
                  concat(series[i].name, " (", grouped(series[i].values->size()), ")"));
    return plot.finish("Histograms of the log-density of each set of rows");
}

Html learning_chart(const LearningCurve &curve) {
    Values finite;
    for (const Values *values : {&curve.training, &curve.held_out})
        std::copy_if(values->begin(), values->end(), std::back_inserter(finite),
                     [](double value) { return std::isfinite(value); });
    if (finite.empty()) finite.push_back(0);
    const auto [low, high] = std::minmax_element(finite.begin(), finite.end());
    const double margin = 0.05 * (*high - *low);
    Plot plot({"Epoch", 0, curve.epochs.back(), Axis::Ticks::whole_numbers},
              {"Log-likelihood a row", *low - margin, *high + margin}, full_width, 230);
    plot.curve(curve.epochs, curve.training, "blue", "Training");
    plot.curve(curve.epochs, curve.held_out, "green", "Held out");
    plot.mark(curve.kept_epoch, concat("kept epoch ", curve.kept_epoch));
    return plot.finish("The log-likelihood after each epoch");
}

Html weights_chart(const Values &weights) {
    Values logs;
    for (const double weight : weights) logs.push_back(std::log10(weight));
    const double low = std::max(*std::min_element(logs.begin(), logs.end()), -8.0);
    const Axis x("Weight", std::min(low - 0.05, -1.0), std::max(largest(logs) + 0.05, 1.0),
                 Axis::Ticks::powers_of_ten);
    const int bins = bins_for(static_cast<int64_t>(weights.size()), 48);
    const Values of_rows = histogram(x, bins, logs);
    const Values of_weight = histogram(x, bins, logs, weights);
    Plot plot(x, share_axis("Share", std::max(largest(of_rows), largest(of_weight))), half_width,
              chart_height);
    plot.bins(of_rows, "blue", "Share of the rows");
    plot.bins(of_weight, "orange", "Share of the weight");
    return plot.finish("Histograms of the weights");
}

Html ess_chart(const Findings &findings) {
    Plot plot({"Temperature τ", 0, findings.taus.back()},
              share_axis("Effective sample size", largest(findings.ess_fractions)), half_width,
              chart_height);
    plot.curve(findings.taus, findings.ess_fractions, "blue", "As a share of the rows");
    plot.mark(findings.weighing.tau, "in use: τ = " + fixed(findings.weighing.tau, 2));
    return plot.finish("The effective sample size at each temperature");
}

Html picture_charts(const Picture &picture) {
    if (picture.coordinates.size() == 2) return plane_picture(picture);
    return line_picture(picture, picture.coordinates[0], picture.weights,
                        "Before: share of the rows", "After: share of the weight");
}

// Twice, as scrolling would hide the slices, which lie to the right.
Html worst_case_chart(const Audited &audited, const std::optional<Gamma> &gamma) {
    return element("div", {{"class", "wide"}}, worst_case_plot(audited, gamma, full_width)) +
           element("div", {{"class", "narrow"}}, worst_case_plot(audited, gamma, half_width));
}

Html kept_charts(const Kept &kept, const Picture &picture) {
    if (picture.coordinates.size() == 1)
        return line_picture(picture, kept.coordinates[0], {}, "All rows", "Kept rows");
    const Grid grid(picture);
    const Values shares = grid.row_shares();
    const auto panel = [&](const std::vector<Values> &dots, const char *colour, const char *title) {
        Plot plot = grid.plot(shares, largest(shares), "grey");
        plot.dots(dots[0], dots[1], colour);
        return titled(plot, title);
    };
    return pair(panel(kept.coordinates, "blue", "Kept") +
                panel(kept.random_coordinates, "orange", "As many at random"));
}

Html gaps_chart(const Gaps &gaps) {
    const size_t last = gaps.kept.size() - 1;
    Values shares;
    for (size_t i = 0; i <= last; ++i) shares.push_back(static_cast<double>(i) / last);
    // The very furthest row would squeeze the rest into a corner.
    const double widest = std::max(gaps.kept[last - 1], gaps.at_random[last - 1]);
    Plot plot({"Distance to the nearest kept row", 0, widest}, share_axis("Share of the rows", 1),
              half_width, chart_height);
    plot.curve(gaps.kept, shares, "blue", "Kept");
    plot.curve(gaps.at_random, shares, "orange", "As many at random");
    return plot.finish("The share of the rows within each distance of a kept row");
}

Html stands_for_chart(const std::vector<KeptRow> &rows) {
    Values logs;
    for (const KeptRow &row : rows) logs.push_back(std::log10(row.stands_for));
    const Axis x("Rows that it stands for", -0.05, std::max(largest(logs) + 0.05, 1.0),
                 Axis::Ticks::powers_of_ten);
    const Values shares = histogram(x, bins_for(static_cast<int64_t>(rows.size()), 24), logs);
    Plot plot(x, share_axis("Share", largest(shares)), half_width, chart_height);
    plot.bins(shares, "blue", "Share of the kept rows");
    return plot.finish("A histogram of how many rows each kept row stands for");
}

} // namespace evenly::cli
