// The one curve from a row's log-density to its weight. A model has one for each class, and a
// collector one of its own.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace evenly {

struct WeightCurve {
    static constexpr double no_junk = std::numeric_limits<double>::lowest();
    static constexpr double junk_share = 0.01; // a junk row's weight, against the mean

    double tau = 0;
    double cap_density = 0; // rows below it are capped
    double cap_weight = 1;
    double junk_density = no_junk; // rows below it are junk
    double junk_weight = 1;

    // How far a row lies above the cap; finite even between the ends of a double's range.
    double height(double log_density) const {
        return std::clamp(log_density - cap_density, 0.0, 1e300);
    }

    // exp(-tau * height), held above the denormal numbers so that no weight is ever 0.
    double tempered(double log_density) const {
        return std::exp(-std::min(tau * height(log_density), 600.0));
    }

    // 1 for an ordinary row and 0 for junk. The edge is a short ramp, not a step, so that rounding
    // in a log-density cannot flip a row between the two.
    double junk_ramp(double log_density) const {
        constexpr double width = 0.01; // nats
        if (log_density >= junk_density) return 1;
        return std::max(0.0, 1 - (junk_density - log_density) / width);
    }

    // Finite and above 0 for any finite log-density.
    double weight(double log_density) const {
        const double ordinary = junk_ramp(log_density);
        return ordinary * (cap_weight * tempered(log_density)) + (1 - ordinary) * junk_weight;
    }

    // Its logarithm, which still tells apart rows whose weights are too small for a double.
    double log_weight(double log_density) const {
        if (log_density < junk_density) return std::log(weight(log_density));
        return std::log(cap_weight) - tau * height(log_density);
    }

    // What some rows add up to, with the cap at 1.
    struct Sums {
        double rows = 0;
        double junk = 0;    // rows, counting those on the edge in part
        double weights = 0; // of the others
        double squares = 0;
    };
    void add(double log_density, Sums &sums) const {
        const double ordinary = junk_ramp(log_density);
        const double part = ordinary * tempered(log_density);
        sums.rows += 1;
        sums.junk += 1 - ordinary;
        sums.weights += part;
        sums.squares += part * part;
    }
    // Sets the two weights, so that those rows' total is `factor` times `sums.weights`.
    void scale(const Sums &sums, double factor) {
        cap_weight = factor * (1 - junk_share * sums.junk / sums.rows);
        junk_weight = factor * junk_share * sums.weights / sums.rows;
    }
};

} // namespace evenly
