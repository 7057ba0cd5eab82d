// The fixed, invertible map from coordinates to the flow's input, in double: centre and scale each
// axis, draw in its tails, undo its modes, then whiten.
#pragma once

#include "base/random.hpp"
#include "prepare/mixture.hpp"

namespace evenly {

// The identity up to +-knee, and asinh beyond: smooth, and logarithmic far out.
MappedValue compress_tails(double u, double knee);
constexpr double no_knee = 1e300;

struct Axes {
    // Mixtures and whitening are fitted up to this many dimensions.
    static constexpr int64_t most_shaped = 32;

    Span<const double> center;
    Span<const double> factor;
    Span<const double> knee;
    // Empty, or [axis][Mixture::doubles]. With one axis it may instead be
    // [class][Mixture::doubles].
    Span<const double> mixtures;
    // Empty, or for each axis j an offset and then the weights of axes 0 to j.
    Span<const double> whitening;

    static int64_t whitening_size(int64_t dimensions) { return dimensions * (dimensions + 3) / 2; }

    int64_t dimensions() const { return center.size; }
    bool sizes_valid(int64_t dimensions, int64_t classes) const;
    bool values_valid() const;

    // The log-Jacobian is this, plus what to_flow() returns.
    double constant_log_jacobian() const;
    // A gap gets a value, which is drawn with `noise` or else the likeliest. The density is then
    // that of the other values, with each gap counted as a value one spread wide; so the weights do
    // not depend on the units.
    double to_flow(int32_t label, Span<double> point, const Random *noise = nullptr) const;
    // All of that but the whitening.
    double shape(int32_t label, Span<double> point, const Random *noise) const;
    void from_flow(int32_t label, Span<double> point) const;
    // Turns the gradient of the flow's log-density into that of the coordinates'.
    void pull_back(int32_t label, Span<const double> coordinates, Span<double> gradient) const;

  private:
    MappedValue map_axis(int64_t axis, int32_t label, double x) const;
    [[gnu::noinline]] double fill_gaps(Span<double> point, const Random *noise) const;
    double whitened(int64_t axis, Span<const double> point) const {
        const Span<const double> row = whitening_row(axis);
        double sum = row[0];
        for (int64_t j = 0; j <= axis; ++j) sum += row[j + 1] * point[j];
        return sum;
    }
    Mixture mixture(int64_t axis, int32_t label) const;
    Span<const double> whitening_row(int64_t axis) const {
        return whitening.slice(whitening_size(axis), axis + 2);
    }
};

} // namespace evenly
