#include "prepare/gram.hpp"

#include <algorithm>
#include <cmath>

#include "prepare/axes.hpp"

namespace evenly {

Gram Gram::layout(Arena &arena, int64_t columns) {
    Gram gram;
    gram.lower_ = arena.take<double>((columns + 1) * (columns + 2) / 2);
    return gram;
}

void Gram::start(int64_t columns) {
    columns_ = columns;
    std::fill(lower_.begin(), row(columns).end(), 0.0);
}

void Gram::add(Span<const double> values, double weight) {
    lower_[0] += weight;
    for (int64_t i = 0; i < columns_; ++i) {
        const Span<double> sums = row(i + 1);
        const double scaled = weight * values[i];
        sums[0] += scaled;
        for (int64_t j = 0; j <= i; ++j) sums[j + 1] += scaled * values[j];
    }
}

// Turns row i into the factor's, but for its diagonal, whose square it returns.
double Gram::eliminate(int64_t i) {
    if (i == 1) lower_[0] = std::sqrt(lower_[0]);
    const Span<double> own = row(i);
    double rest = own[i];
    for (int64_t j = 0; j < i; ++j) {
        const Span<double> earlier = row(j);
        double sum = own[j];
        for (int64_t k = 0; k < j; ++k) sum -= own[k] * earlier[k];
        own[j] = earlier[j] > 0 ? sum / earlier[j] : 0;
        rest -= own[j] * own[j];
    }
    return rest;
}

bool Gram::factor(int64_t column, double tolerance) {
    const Span<double> own = row(column + 1);
    const double squares = own[column + 1];
    const double rest = eliminate(column + 1);
    const double variance = squares - own[0] * own[0];
    const bool adds_rank = rest > tolerance * variance && rest > 0;
    own[column + 1] = adds_rank ? std::sqrt(rest) : 0;
    // A column that does not vary in these rows varies in others, and nothing here explains it.
    return adds_rank || variance <= 1e-12 * squares;
}

void Gram::whiten(double keep, Span<double> whitening) {
    const double count = lower_[0];
    for (double &sum : lower_.first(Axes::whitening_size(columns_) + 1)) sum /= count;
    for (int64_t i = 1; i <= columns_; ++i)
        for (int64_t j = 1; j < i; ++j)
            row(i)[j] = keep * row(i)[j] + (1 - keep) * row(i)[0] * row(j)[0];
    for (int64_t i = 1; i <= columns_; ++i) {
        const double rest = eliminate(i);
        row(i)[i] = rest > 1e-20 ? std::sqrt(rest) : 1;
        // Row i of the factor's inverse; its row 0 is (1, 0, ...).
        const Span<double> inverse = whitening.slice(Axes::whitening_size(i - 1), i + 1);
        for (int64_t j = 0; j <= i; ++j) {
            double sum = j == i ? 1 : j == 0 ? -row(i)[0] : 0;
            for (int64_t k = std::max<int64_t>(j, 1); k < i; ++k)
                sum -= row(i)[k] * whitening[Axes::whitening_size(k - 1) + j];
            inverse[j] = sum / row(i)[i];
        }
    }
}

} // namespace evenly
