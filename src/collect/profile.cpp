#include "collect/profile.hpp"

#include <algorithm>

namespace evenly {

// In a tail, log-density is about linear in the logarithm of the share. Below the first step that
// line is extended, with the gentler of the next two slopes: the other may span a gap between
// clusters. It stops well short of the lowest row, which is one extreme value.
double Profile::at(double share) const {
    const double place = share * steps;
    if (place < 1) {
        const double slope = std::min(quantiles[2] - quantiles[1], quantiles[4] - quantiles[2]);
        return std::max(quantiles[1] + slope * std::log2(place), (quantiles[0] + quantiles[1]) / 2);
    }
    const int64_t step = std::min(static_cast<int64_t>(place), steps - 1);
    const double part = std::log(place / step) / std::log1p(1.0 / step);
    return quantiles[step] + part * (quantiles[step + 1] - quantiles[step]);
}

} // namespace evenly
