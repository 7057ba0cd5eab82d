#include "report/distribution.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace evenly::cli {
namespace {

using Shares = std::array<std::array<double, 4>, 4>;

// Each cell's share, less what it would have if x and y were independent.
Shares dependence(const Quarters &x, const Quarters &y) {
    const double each = 1 / static_cast<double>(x.size());
    Shares cells = {};
    std::array<double, 4> of_x = {};
    std::array<double, 4> of_y = {};
    for (size_t i = 0; i < x.size(); ++i) {
        cells[x[i]][y[i]] += each;
        of_x[x[i]] += each;
        of_y[y[i]] += each;
    }
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) cells[i][j] -= of_x[i] * of_y[j];
    return cells;
}

// The commonest value, and how far a fit blurs it so that it makes no spike: by up to a tenth of
// the other values' interquartile range (prepare/column_stats.cpp), and as much again for the
// flow's soft edges.
struct Blur {
    double centre = 0;
    double reach = 0;
};

Blur blur_of(const Values &sorted) {
    size_t first = 0, copies = 0;
    for (auto run = sorted.begin(); run != sorted.end();) {
        const auto end = std::upper_bound(run, sorted.end(), *run);
        if (static_cast<size_t>(end - run) > copies) {
            first = run - sorted.begin();
            copies = end - run;
        }
        run = end;
    }
    const size_t others = sorted.size() - copies;
    if (others == 0) return {};
    const auto other = [&](size_t i) { return sorted[i < first ? i : i + copies]; };
    const double share = static_cast<double>(copies) / static_cast<double>(sorted.size());
    return {sorted[first], 0.2 * share * (other(others * 3 / 4) - other(others / 4))};
}

} // namespace

Distribution::Distribution(Values values) : sorted_(std::move(values)) {
    const auto is_gap = [](double value) { return std::isnan(value); };
    sorted_.erase(std::remove_if(sorted_.begin(), sorted_.end(), is_gap), sorted_.end());
    std::sort(sorted_.begin(), sorted_.end());
}

Distribution Distribution::distinct() const {
    Distribution once;
    std::unique_copy(sorted_.begin(), sorted_.end(), std::back_inserter(once.sorted_));
    return once;
}

double Distribution::quantile(double share) const {
    return sorted_[std::lround(share * static_cast<double>(size() - 1))];
}

double Distribution::share_below(double value) const {
    const auto count = std::lower_bound(sorted_.begin(), sorted_.end(), value) - sorted_.begin();
    return static_cast<double>(count) / static_cast<double>(size());
}

double Distribution::share_up_to(double value) const {
    const auto count = std::upper_bound(sorted_.begin(), sorted_.end(), value) - sorted_.begin();
    return static_cast<double>(count) / static_cast<double>(size());
}

double largest_gap(const Distribution &first, const Distribution &second) {
    double gap = 0;
    for (const double value : second.sorted())
        gap = std::max({gap, std::abs(first.share_below(value) - second.share_below(value)),
                        std::abs(first.share_up_to(value) - second.share_up_to(value))});
    return gap;
}

double largest_midpoint_gap(const Distribution &data, const Distribution &smooth) {
    const auto middle = [](const Distribution &of, double value) {
        return (of.share_below(value) + of.share_up_to(value)) / 2;
    };
    const Blur blur = blur_of(data.sorted());
    double gap = 0;
    for (const double value : data.sorted())
        if (value == blur.centre || std::abs(value - blur.centre) >= blur.reach)
            gap = std::max(gap, std::abs(middle(data, value) - middle(smooth, value)));
    return gap;
}

double weighted_gap(const Values &values, const Values &weights) {
    std::vector<size_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](size_t a, size_t b) { return values[a] < values[b]; });
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    double difference = 0;
    double gap = 0;
    for (size_t i = 0; i + 1 < order.size(); ++i) {
        difference += weights[order[i]] / total - 1 / static_cast<double>(order.size());
        if (values[order[i]] != values[order[i + 1]]) gap = std::max(gap, std::abs(difference));
    }
    return gap;
}

Quarters quarters(const Values &values, const Distribution &reference) {
    const Values &sorted = reference.sorted();
    Quarters result(values.size());
    for (const double share : {0.25, 0.5, 0.75}) {
        const auto above =
            std::upper_bound(sorted.begin(), sorted.end(), reference.quantile(share));
        if (above == sorted.end()) break;
        const double cut = above[-1] / 2 + above[0] / 2;
        for (size_t i = 0; i < values.size(); ++i) result[i] += values[i] > cut ? 1 : 0;
    }
    return result;
}

double dependence_gap(const Quarters &first_x, const Quarters &first_y, const Quarters &second_x,
                      const Quarters &second_y) {
    const Shares first = dependence(first_x, first_y);
    const Shares second = dependence(second_x, second_y);
    double gap = 0;
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) gap += std::abs(first[i][j] - second[i][j]) / 2;
    return gap;
}

// P(gap > g) is about 2 exp(-2 g^2 / (1/n + 1/m)).
double chance_gap(int64_t first_size, int64_t second_size, int64_t tests) {
    const double spread =
        1 / static_cast<double>(first_size) + 1 / static_cast<double>(second_size);
    return std::sqrt(spread * std::log(2000 * static_cast<double>(tests)) / 2);
}

} // namespace evenly::cli
