// Fits a one-dimensional Gaussian mixture by EM, adding components while the BIC falls.
#pragma once

#include <algorithm>
#include <array>

#include "prepare/mixture.hpp"

namespace evenly {

class MixtureFitter {
  public:
    static constexpr int64_t most = Mixture::components - 1;

    struct Candidate {
        int64_t size = 0;
        std::array<double, most> weight{}, mean{}, deviation{};
        double log_likelihood = 0; // a value, less log sqrt(2 pi)
    };
    struct Moments {
        double weight = 0;
        double sum = 0;
        double squares = 0;

        void add(double x, double share) {
            weight += share;
            sum += share * x;
            squares += share * x * x;
        }
        double mean() const { return sum / weight; }
        double scatter() const { return std::max(0.0, squares - sum * mean()); }
    };

    // `points` are evenly spaced quantiles of `count` values, and `variance` is that of the whole
    // coordinate. The last step writes `parts`; both spans stay borrowed until then.
    void start(Span<const double> points, int64_t count, double variance, Span<double> parts);
    bool running() const { return tried_.size > 0; }
    // One round of EM. Returns the densities that it computed.
    int64_t step();
    // Of the result over one Gaussian, in nats a value.
    double gain() const { return best_.log_likelihood - gaussian_; }

  private:
    void try_size(int64_t size);
    bool iterate();
    bool try_one_more();

    Span<const double> points_;
    int64_t count_ = 0;
    double variance_ = 0;
    Span<double> parts_;

    std::array<int64_t, most + 1> cuts_{}; // the points that each component starts from
    std::array<Moments, most> moments_{};
    int32_t iterations_ = 0;
    Candidate tried_, best_;
    double gaussian_ = 0; // the log-likelihood of one component
};

// For a flag, or anything with up to three levels: one component on each level, of the width of the
// dequantising noise, so that the levels' densities are in the ratio of their counts. False, with
// `parts` untouched, if `sorted` has more levels.
bool fit_levels(Span<const double> sorted, double step, Span<double> parts);

} // namespace evenly
