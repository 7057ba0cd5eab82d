// Cuts the weight of improbable rows when far more of them arrive than the model expects.
//
// Junk and a real change in the stream look alike here. So a cut never takes a weight below 1, the
// mean: at worst such rows are kept at random, and get their share of the stream.
#pragma once

#include <array>

#include "collect/checks.hpp"
#include "collect/profile.hpp"
#include "collect/recent.hpp"

namespace evenly {

class SurgeGuard {
  public:
    SurgeGuard() = default;
    // Together, the rows of a surge may take this share of the weight.
    explicit SurgeGuard(double share) : share_(share) {}

    // To be called at every row, even one that is not limited.
    void advance(int64_t row);
    // The row's weight: as given, or less.
    double limit(const Profile &profile, double log_density, double weight);

    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.counts_, self.loads_);
    }
    bool valid() const {
        return all_within(counts_, 0.0, most_recent) && all_within(loads_, 0.0, most_recent);
    }

  private:
    static constexpr int64_t bands = 5;

    bool surging(const Profile &profile, int64_t band) const;

    double share_ = 1;
    std::array<double, bands> counts_{}; // recent rows in each band of log-density
    std::array<double, bands> loads_{};  // their weight, before any cut
};

} // namespace evenly
