#include "risk/gamma/ranking.hpp"

namespace evenly {
namespace {

constexpr double stray_rows = 2.5; // of the data, which may rank above an outside row
constexpr double edge_rows = 30;   // the data's highest, which show how the compared rows thin out
// By so much must the outside rows outnumber the compared rows among those, in units of chance.
constexpr double apart_deviations = 1.5;
constexpr double least_surprise = 9.2; // -log of once in 10,000 times

double compared_above(Span<const Tier> tiers, double data_rows) {
    double data = 0, compared = 0;
    for (const Tier &tier : tiers) {
        data += tier.data;
        if (data > data_rows) break;
        compared += tier.compared;
    }
    return compared;
}

} // namespace

// If the sets are alike, each rank is a compared row's with the same chance c. That j of them come
// before the third row of the data then has a chance of at most c^j (j + 1) (j + 2) / 2.
Outside find_outside(Span<const Tier> tiers, const RowPool &pool) {
    const double data = pool.mass(false), compared = pool.mass(true);
    const double above = compared_above(tiers, stray_rows);
    const double surprise =
        above * std::log1p(data / compared) - std::log((above + 1) * (above + 2) / 2);
    if (surprise < least_surprise) return {};
    const double next = compared_above(tiers, std::min(edge_rows, data / 2)) - above;
    return {above / compared, above - next > apart_deviations * std::sqrt(above + next)};
}

// Isotonic regression merges neighbouring tiers until the ratio of the two sets falls with the
// score. Half a row more of the data keeps a logarithm's mean right for small counts. Each number
// that was fitted adds about as much to the sum as it would to a likelihood ratio's.
Divergence find_divergence(Span<Tier> tiers, const RowPool &pool, int64_t fitted) {
    int64_t count = 0;
    for (Tier tier : tiers) {
        for (; count > 0 &&
               tier.compared * tiers[count - 1].data >= tiers[count - 1].compared * tier.data;
             --count) {
            tier.data += tiers[count - 1].data;
            tier.compared += tiers[count - 1].compared;
        }
        tiers[count++] = tier;
    }
    const double data = pool.mass(false), compared = pool.mass(true);
    double mean = 0, squares = 0, from_data = -1 / data;
    for (const Tier &tier : tiers.first(count)) {
        if (tier.compared == 0) continue;
        const double share = tier.compared / compared;
        const double log_ratio = std::log(share * (data + 0.5) / (tier.data + 0.5));
        mean += share * log_ratio;
        squares += share * log_ratio * log_ratio;
        from_data += share * share / (tier.data + 0.5);
    }
    const double by_chance = static_cast<double>(count - 1) / (2 * compared) +
                             static_cast<double>(fitted) * (1 / compared + 1 / data) / 2;
    const double variance = (squares - mean * mean) / compared + from_data;
    return {std::max(mean - by_chance, 0.0), std::sqrt(std::max(variance, 0.0))};
}

} // namespace evenly
