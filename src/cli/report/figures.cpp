#include "report/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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

Html line_picture(const Picture &picture) {
    const Values &values = picture.coordinates[0];
    const auto [x, bins] = coordinate_axis(picture.names[0], values,
                                           bins_for(static_cast<int64_t>(values.size()), 80));
    const Values before = histogram(x, bins, values);
    const Values after = histogram(x, bins, values, picture.weights);
    Plot plot(x, share_axis("Share", std::max(largest(before), largest(after))), full_width,
              chart_height);
    plot.bins(before, "blue", "Before: share of the rows");
    plot.bins(after, "orange", "After: share of the weight");
    return plot.finish("The rows along their one coordinate, before and after weighting");
}

Html plane_picture(const Picture &picture) {
    const Values &weights = picture.weights;
    const int side = bins_for(static_cast<int64_t>(weights.size()) / 8, 36);
    const BinnedAxis x = coordinate_axis(picture.names[0], picture.coordinates[0], side);
    const BinnedAxis y = coordinate_axis(picture.names[1], picture.coordinates[1], side);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    Values before(x.bins * y.bins);
    Values after(x.bins * y.bins);
    for (size_t i = 0; i < weights.size(); ++i) {
        const int cell = y.axis.bin(picture.coordinates[1][i], y.bins) * x.bins +
                         x.axis.bin(picture.coordinates[0][i], x.bins);
        before[cell] += 1 / static_cast<double>(weights.size());
        after[cell] += weights[i] / total;
    }
    const double fullest = std::max(largest(before), largest(after));
    const auto panel = [&](Values shares, const std::string &title) {
        for (double &share : shares) share = std::sqrt(share / fullest); // so that rare cells show
        Plot plot(x.axis, y.axis, half_width, 400);
        plot.cells(shares, x.bins, "blue");
        return element("div", element("h3", title) + plot.finish(title));
    };
    return element("div", {{"class", "pair"}},
                   panel(before, "Before: where the rows are") +
                       panel(after, "After: where the weight is"));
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
    return picture.coordinates.size() == 1 ? line_picture(picture) : plane_picture(picture);
}

} // namespace evenly::cli
