#include "shortcut/discriminant.hpp"

#include <algorithm>
#include <cmath>

#include "prepare/axes.hpp"

namespace evenly {
namespace {

constexpr int64_t step_products = int64_t{1} << 24;

} // namespace

Discriminant::Discriminant(Arena &arena, int64_t features, int64_t classes)
    : gram_(Gram::layout(arena, features - 1)),
      whitening_(arena.take<double>(Axes::whitening_size(features - 1))), class_count_(classes) {
    const int64_t means = FoldedRows::fold_count * classes;
    for (auto *table : {&sums_, &coefficients_})
        *table = {arena.take_aligned<double>(times(means, features)), means, features};
    values_ = arena.take<double>(features);
}

void Discriminant::start(const FoldedRows &rows, Labels classes, Span<const double> weights,
                         double ridge) {
    rows_ = rows;
    classes_ = classes;
    weights_ = weights;
    ridge_ = ridge;
    gram_.start(dimensions());
    start_again();
    phase_ = Phase::covariance;
}

void Discriminant::start_again() {
    std::fill(sums_.values.begin(), sums_.values.end(), 0.0);
    phase_ = Phase::sums;
    next_ = 0;
}

int64_t Discriminant::step_rows() const {
    return divide_up(step_products, (class_count_ + 8) * sums_.columns);
}

bool Discriminant::step() {
    // Does the next so many of `count` pieces, and then goes on to the next phase.
    const auto run = [this](int64_t count, int64_t products, Phase then, const auto &piece) {
        const int64_t end = std::min(count, next_ + divide_up(step_products, products));
        for (; next_ < end; ++next_) piece();
        if (next_ < count) return;
        phase_ = then;
        next_ = 0;
    };
    const int64_t square = sums_.columns * sums_.columns;
    switch (phase_) {
    case Phase::covariance:
        run(weights_.size, square, Phase::metric, [this] { add_covariance(); });
        break;
    case Phase::metric:
        for (int64_t j = 0; j < dimensions(); ++j)
            gram_.add_variance(j, ridge_ * rows_.penalties[j]);
        gram_.whiten(1, whitening_);
        phase_ = Phase::sums;
        break;
    case Phase::sums:
        run(weights_.size, sums_.columns, Phase::coefficients, [this] { add_sums(); });
        break;
    case Phase::coefficients:
        run(sums_.rows, square, Phase::done,
            [this] { solve(next_ / class_count_, next_ % class_count_); });
        break;
    case Phase::done:
        break;
    }
    return phase_ == Phase::done;
}

void Discriminant::add_covariance() {
    std::copy_n(rows_.features[next_].begin(), dimensions(), values_.begin());
    gram_.add(values_, weights_[next_]);
}

void Discriminant::add_sums() {
    add_scaled(weights_[next_], rows_.features[next_],
               sums_[rows_.folds[next_] * class_count_ + classes_[next_]]);
}

Span<const double> Discriminant::map(int64_t coordinate) const {
    return whitening_.slice(Axes::whitening_size(coordinate) + 1, coordinate + 1);
}

double Discriminant::whitened_mean(Span<const double> sums, int64_t coordinate) const {
    return whitening_[Axes::whitening_size(coordinate)] +
           dot(map(coordinate), sums.first(coordinate + 1)) / sums[dimensions()];
}

// With the whitening map W and the class's mean m, the score is W(x) . W(m) - |W(m)|^2 / 2.
void Discriminant::solve(int64_t fold, int64_t label) {
    std::fill(values_.begin(), values_.end(), 0.0);
    for (int64_t other = 0; other < FoldedRows::fold_count; ++other)
        if (other != fold) add_scaled(1.0, sums_[other * class_count_ + label], values_);
    const double total = values_[dimensions()];

    const Span<double> coefficients = coefficients_[fold * class_count_ + label];
    std::fill(coefficients.begin(), coefficients.end(), 0.0);
    double &intercept = coefficients[dimensions()];
    if (total == 0) intercept = -HUGE_VAL;
    for (int64_t i = 0; total > 0 && i < dimensions(); ++i) {
        const double offset = whitening_[Axes::whitening_size(i)];
        const double whitened = whitened_mean(values_, i);
        add_scaled(whitened, map(i), coefficients.first(i + 1));
        intercept += whitened * (offset - whitened / 2);
    }
}

int32_t Discriminant::score(Span<const float> features, int64_t fold, Span<double> scores) const {
    for (int64_t label = 0; label < class_count_; ++label)
        scores[label] = dot(coefficients_[fold * class_count_ + label], features);
    return static_cast<int32_t>(std::max_element(scores.begin(), scores.end()) - scores.begin());
}

} // namespace evenly
