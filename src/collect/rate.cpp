#include "collect/rate.hpp"

namespace evenly {
namespace {

// Owing this many keeps multiplies the probabilities by e. Less would hold the rate more tightly,
// and let fewer rows of a rare burst through.
constexpr double slack = 32;

} // namespace

Choice RateGate::offer(int64_t row, double weight, bool counted) {
    if (rate_ == 1) return {true, 1};
    const double probability = std::min(1.0, level_ * weight * std::exp(owed_ / slack));
    if (counted) owed_ += rate_ - probability;
    return {draw(row, probability), probability};
}

// Chromy's sequential sampling. It stays ahead with a chance of `fraction_`, which gives each row
// exactly its probability and holds the number kept within 1 of their sum. Unlike keeping a row at
// each whole number, it cannot fall into step with a periodic stream.
bool RateGate::draw(int64_t row, double probability) {
    if (probability == 1) return true;
    const double before = fraction_;
    const double coin = random_.uniform(row);
    fraction_ += probability;
    if (fraction_ < 1) {
        if (ahead_ == 1 || coin * (1 - before) >= probability) return false;
        ahead_ = 1;
        return true;
    }
    fraction_ -= 1;
    if (ahead_ == 0 || coin * before < fraction_) return true;
    ahead_ = 0;
    return false;
}

bool RateGate::valid() const {
    return std::fabs(owed_) <= 64 * slack && fraction_ >= 0 && fraction_ < 1 && is_count(ahead_, 1);
}

} // namespace evenly
