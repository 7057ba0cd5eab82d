// The values of one quantity over some rows, and how far two such sets lie apart.
#pragma once

#include <cstdint>
#include <vector>

namespace evenly::cli {

using Values = std::vector<double>;

class Distribution {
  public:
    Distribution() = default;
    explicit Distribution(Values values);

    const Values &sorted() const { return sorted_; }
    bool empty() const { return sorted_.empty(); }
    int64_t size() const { return static_cast<int64_t>(sorted_.size()); }
    Distribution distinct() const; // each value once

    // These need one value at least.
    double quantile(double share) const;
    double share_below(double value) const;
    double share_up_to(double value) const;

  private:
    Values sorted_;
};

inline std::vector<Distribution> distributions(const std::vector<Values> &lists) {
    return {lists.begin(), lists.end()};
}

// The Kolmogorov-Smirnov distance: the largest gap between the two cumulative shares.
double largest_gap(const Distribution &first, const Distribution &second);

// The same, judged only at the middle of each run of equal values in `data`. A smooth density
// that spreads each value of an integer column evenly then matches that column. Nor is it judged
// close beside a much repeated value, such as the zeros of a sparse column, which a fit blurs.
double largest_midpoint_gap(const Distribution &data, const Distribution &smooth);

// The same between values as they are and as they count with weights.
double weighted_gap(const Values &values, const Values &weights);

// For each value, its quarter of `reference`, from 0 to 3. Cuts lie halfway between values.
using Quarters = std::vector<int>;
Quarters quarters(const Values &values, const Distribution &reference);

// The share of the points that must change cell, on the grid of quarters, for the second pair of
// coordinates to depart from independence as the first pair does.
double dependence_gap(const Quarters &first_x, const Quarters &first_y, const Quarters &second_x,
                      const Quarters &second_y);

// The gap that samples of these sizes from one distribution pass once in a thousand times, in any
// of `tests` comparisons.
double chance_gap(int64_t first_size, int64_t second_size, int64_t tests);

} // namespace evenly::cli
