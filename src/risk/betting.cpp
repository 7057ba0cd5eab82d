// Testing by betting, after Waudby-Smith and Ramdas. To test the claim that the risk is m, a
// gambler with a fixed stake c multiplies their wealth, for each row, by
//
//     1 + c (w / max_weight) (m - loss) / (1 - m).
//
// That is positive, and has mean 1 if the claim is true, so by Markov's inequality the wealth
// reaches 1 / (1 - confidence) with probability at most 1 - confidence. Wealth rises with m, and
// the limit is the m at which it gets there. No stake suits all data, so the money is split evenly
// among stakes that halve. Unlike stakes learnt along the way, these do not see the rows' order,
// and a file sorted by class or by loss gives the same limit.
#include "risk/betting.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "risk/root.hpp"

namespace evenly {
namespace {

// The best stake is rarely below 1 / sqrt(rows), so the halving stops there.
constexpr int stake_count(int64_t rows) {
    int count = 1;
    for (int64_t reach = 1; reach < rows; reach *= 4) ++count;
    return count;
}

using PerStake = std::array<double, stake_count(EVENLY_MAX_ROWS)>;

constexpr PerStake stakes = [] {
    PerStake values{0.95};
    for (size_t i = 1; i < values.size(); ++i) values[i] = values[i - 1] / 2;
    return values;
}();

// A factor is at most 1 / (1 - m), so below this claim a run of rows cannot overflow its product.
constexpr double highest_claim = 1 - 1e-9;
constexpr int64_t run_length = 32;

struct Wealth {
    PerStake logarithm{};
    PerStake slope{}; // of the logarithm, against the claim
};

Wealth bet(const Losses &losses, double max_weight, double claim, int count) {
    const double odds = 1 / (1 - claim);
    const double scale = losses.heaviest / max_weight * odds;
    Wealth wealth;
    for (int64_t begin = 0; begin < losses.count(); begin += run_length) {
        PerStake product;
        PerStake derivative{};
        product.fill(1);
        for (int64_t row = begin; row < std::min(begin + run_length, losses.count()); ++row) {
            const double exposure = losses.mass(row) * scale;
            const double payoff = exposure * (claim - losses.values[row]);
            const double payoff_slope = exposure * (1 - losses.values[row]) * odds;
            for (int i = 0; i < count; ++i) {
                const double factor = 1 + stakes[i] * payoff;
                derivative[i] = derivative[i] * factor + product[i] * stakes[i] * payoff_slope;
                product[i] *= factor;
            }
        }
        for (int i = 0; i < count; ++i) {
            wealth.logarithm[i] += std::log(product[i]);
            wealth.slope[i] += derivative[i] / product[i];
        }
    }
    return wealth;
}

// The log of the mean wealth of the first `count` stakes, had the rows come `repeats` times.
Tangent pool(const Wealth &wealth, int count, double repeats) {
    const double best =
        *std::max_element(wealth.logarithm.begin(), wealth.logarithm.begin() + count);
    double total = 0;
    double slope = 0;
    for (int i = 0; i < count; ++i) {
        const double share = std::exp(repeats * (wealth.logarithm[i] - best));
        total += share;
        slope += share * wealth.slope[i];
    }
    return {repeats * best + std::log(total / count), repeats * slope / total};
}

} // namespace

double upper_limit(const Losses &losses, double max_weight, double confidence) {
    const int count = stake_count(losses.count());
    const auto surplus = [&](double claim) {
        Tangent pooled = pool(bet(losses, max_weight, claim, count), count, 1);
        pooled.value += std::log1p(-confidence);
        return pooled;
    };
    if (losses.mean >= highest_claim || surplus(highest_claim).value < 0) return 1;

    const double standard_error =
        losses.deviation * losses.range() / std::sqrt(losses.effective_rows);
    const double exposure = losses.total_mass * (losses.heaviest / max_weight);
    const double guess = losses.mean + 3 * standard_error + 4 / exposure;
    return find_root(surplus, losses.mean, highest_claim,
                     std::min(guess, (losses.mean + highest_claim) / 2));
}

double rows_needed(const Losses &losses, double max_weight, double confidence, double width) {
    if (losses.mean + width >= 1) return 1;
    const Wealth wealth = bet(losses, max_weight, std::min(losses.mean + width, highest_claim),
                              stake_count(EVENLY_MAX_ROWS));
    const auto too_few = [&](double rows) {
        const int count = stake_count(static_cast<int64_t>(std::ceil(rows)));
        return pool(wealth, count, rows / losses.count()).value < -std::log1p(-confidence);
    };
    if (too_few(EVENLY_MAX_ROWS)) return HUGE_VAL;
    return std::floor(last_where(too_few, 0, EVENLY_MAX_ROWS)) + 1;
}

} // namespace evenly
