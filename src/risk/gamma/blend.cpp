#include "risk/gamma/blend.hpp"

namespace evenly {
namespace {

constexpr double ridge = 0.1; // keeps the factors finite for sets that lie wholly apart
constexpr int sweeps = 200;
constexpr int halvings = 8;

void standardise(Span<float> score) {
    const auto count = static_cast<double>(score.size);
    const double mean = sum_of<double>(score.size, [&](int64_t i) { return score[i]; }) / count;
    const double squares = sum_of<double>(
        score.size, [&](int64_t i) { return (score[i] - mean) * (score[i] - mean); });
    const double factor = squares > 0 ? std::sqrt(count / squares) : 0;
    for (float &value : score) value = static_cast<float>((value - mean) * factor);
}

} // namespace

// Returns the loss.
double Blend::apply(const Factors &factors, const RowPool &pool, Dense<const float> scores,
                    Span<double> blended) {
    double loss = 0;
    for (int64_t k = 1; k <= scores.rows; ++k) loss += ridge / 2 * factors[k] * factors[k];
    for (int64_t i = 0; i < pool.size(); ++i) {
        blended[i] = factors[0];
        for (int64_t k = 0; k < scores.rows; ++k) blended[i] += factors[k + 1] * scores[k][i];
        const double wrong = pool[i].compared ? -blended[i] : blended[i];
        loss += pool[i].mass * (std::max(wrong, 0.0) + std::log1p(std::exp(-std::fabs(wrong))));
    }
    return loss;
}

// The least of the loss's quadratic model, one factor at a time.
Blend::Factors Blend::newton_target(const RowPool &pool, Dense<const float> scores,
                                    Span<const double> blended) const {
    const int64_t count = 1 + scores.rows;
    Factors slope{}, row{1};
    std::array<Factors, 1 + most_scores> curvature{};
    for (int64_t i = 0; i < pool.size(); ++i) {
        const double chance = 1 / (1 + std::exp(-blended[i]));
        for (int64_t k = 1; k < count; ++k) row[k] = scores[k - 1][i];
        for (int64_t k = 0; k < count; ++k) {
            slope[k] += pool[i].mass * (chance - (pool[i].compared ? 1 : 0)) * row[k];
            const double bend = pool[i].mass * chance * (1 - chance) * row[k];
            for (int64_t j = 0; j < count; ++j) curvature[k][j] += bend * row[j];
        }
    }
    for (int64_t k = 0; k < count; ++k) {
        if (k > 0) slope[k] += ridge * factors_[k];
        curvature[k][k] += ridge;
    }
    Factors target = factors_;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (int64_t k = 0; k < count; ++k) {
            const double move = std::max(-slope[k] / curvature[k][k], k > 0 ? -target[k] : -1e9);
            target[k] += move;
            for (int64_t j = 0; j < count; ++j) slope[j] += move * curvature[k][j];
        }
    }
    return target;
}

void Blend::step(int64_t number, const RowPool &pool, Dense<float> scores, Span<double> blended) {
    if (number == 0) {
        for (int64_t k = 0; k < scores.rows; ++k) standardise(scores[k].first(pool.size()));
        factors_[0] = std::log(pool.mass(true) / pool.mass(false));
        loss_ = apply(factors_, pool, scores, blended);
    }
    Factors target = newton_target(pool, scores, blended);
    for (int attempt = 0; attempt < halvings; ++attempt) {
        if (const double loss = apply(target, pool, scores, blended); loss <= loss_) {
            factors_ = target;
            loss_ = loss;
            return;
        }
        for (int64_t k = 0; k <= scores.rows; ++k) target[k] = (target[k] + factors_[k]) / 2;
    }
    apply(factors_, pool, scores, blended);
}

int64_t Blend::used() const {
    return std::count_if(factors_.begin() + 1, factors_.end(), [](double f) { return f > 0; });
}

} // namespace evenly
