#include "collect/surge.hpp"

namespace evenly {
namespace {

// The steps of the profile at which the bands end. The first band holds the novel rows.
constexpr std::array<int64_t, 5> band_ends = {0, 1, 2, 4, 8};

} // namespace

void SurgeGuard::advance(int64_t row) {
    fade(counts_, row);
    fade(loads_, row);
}

// The fewer rows a model was fitted to, the more often new rows land in its tail for no other
// reason.
bool SurgeGuard::surging(const Profile &profile, int64_t band) const {
    static_assert(band_ends.size() == bands);
    const double expected =
        band > 0 ? static_cast<double>(band_ends[band] - band_ends[band - 1]) / Profile::steps
                 : 2.0 / profile.rows;
    const double margin = 3 + 500 / std::sqrt(static_cast<double>(profile.rows));
    return counts_[band] > margin * expected * recent_rows;
}

double SurgeGuard::limit(const Profile &profile, double log_density, double weight) {
    int64_t band = 0;
    while (band < bands && !profile.below(log_density, band_ends[band])) ++band;
    if (band == bands) return weight;
    counts_[band] += 1;
    loads_[band] += weight;
    if (share_ == 1 || !surging(profile, band)) return weight;

    double load = 0;
    double ordinary_rows = recent_rows; // whose mean weight is about 1
    for (int64_t other = 0; other < bands; ++other) {
        if (!surging(profile, other)) continue;
        load += loads_[other];
        ordinary_rows -= counts_[other];
    }
    const double allowed = ordinary_rows * share_ / (1 - share_);
    return std::min(weight, std::max(weight * allowed / load, 1.0));
}

} // namespace evenly
