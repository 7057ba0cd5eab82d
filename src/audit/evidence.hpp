// How surely a set of rows has a higher loss than chance would give it.
//
// The mean of n losses drawn at random reaches m with a chance of at most exp(-n I(m)), where I is
// Cramer's rate function of the losses: the least gamma at which their DD risk is m. It follows the
// losses' own shape, so rare errors and long tails need no case of their own. A set's *evidence*
// adds that exponent for the set and for the rest. For a 0-1 loss it is the log-likelihood ratio.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "base/span.hpp"

namespace evenly {

// Draws long tails in, so that a few huge losses do not decide a search or a test.
class LossScale {
  public:
    LossScale() = default;
    // Reorders and overwrites `sample`.
    explicit LossScale(Span<double> sample);

    double operator()(double loss) const;

  private:
    double median_ = 0;
    double knee_ = 0;
};

struct Tally {
    double count = 0;
    double sum = 0;

    void add(double value) { *this = {count + 1, sum + value}; }
    double mean() const { return sum / count; }
    Tally operator+(const Tally &other) const { return {count + other.count, sum + other.sum}; }
    Tally operator-(const Tally &other) const { return {count - other.count, sum - other.sum}; }
};

// Values from `low` to `high`, each shared between the two nearest points of a grid. That keeps the
// mean and only widens the spread, so the evidence errs on the low side.
class LossSpread {
  public:
    struct Rate {
        double value = 0;
        double slope = 0;
    };

    LossSpread() = default;
    LossSpread(double low, double high) : low_(low), width_(high > low ? high - low : 1) {}

    void add(double value);
    const Tally &total() const { return total_; }
    double low() const { return low_; }
    double high() const { return low_ + width_; }

    Rate rate(double mean) const;
    // For a part of the values. It is 0 unless the part's mean is the higher one.
    double evidence(const Tally &part) const;

  private:
    static constexpr int64_t steps = 256;

    double low_ = 0;
    double width_ = 1;
    Tally total_;
    std::array<double, steps + 1> mass_{};
};

// A spread's evidence from a table, for a search that asks millions of times.
class EvidenceTable {
  public:
    EvidenceTable() = default;
    // A part with fewer than `least_rows` has none, and neither has one with nearly all.
    EvidenceTable(const LossSpread &spread, int64_t least_rows);

    double operator()(const Tally &part) const {
        return part.count < least_rows_ || part.count > most_rows_ ? 0 : at_any_size(part);
    }
    // For a part that is still being put together.
    double at_any_size(const Tally &part) const {
        const double excess = part.sum - mean_ * part.count;
        if (excess <= 0 || part.count <= 0 || part.count >= rows_) return 0;
        return above_.exponent(part.count, excess) + below_.exponent(rows_ - part.count, excess);
    }
    double deviation() const { return std::sqrt(0.5 / above_.curvature[0]); }

  private:
    static constexpr int32_t steps = 48;

    // I(m) / (m - mean)^2, at even steps of the root of |m - mean|.
    struct Side {
        double per_shift = 0;
        std::array<double, steps + 2> curvature{};

        void fill(const LossSpread &spread, double reach);
        double exponent(double count, double excess) const {
            const double shift = excess / count;
            const double place = steps * std::sqrt(std::min(shift * per_shift, 1.0));
            const auto i = static_cast<int32_t>(place);
            return shift * excess *
                   (curvature[i] + (place - i) * (curvature[i + 1] - curvature[i]));
        }
    };

    double mean_ = 0;
    double rows_ = 0;
    double least_rows_ = 0;
    double most_rows_ = 0;
    Side above_, below_;
};

} // namespace evenly
