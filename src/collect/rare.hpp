// The method `rare`. A row is weighed by its density, or by a move in a quiet column, and then
// limited by the flood guards.
#pragma once

#include "collect/quiet.hpp"
#include "collect/rarity.hpp"
#include "collect/rate.hpp"
#include "collect/repeats.hpp"
#include "collect/runs.hpp"
#include "collect/scorer.hpp"
#include "collect/surge.hpp"

namespace evenly {

class Rare {
  public:
    static Rare layout(Arena &arena, const CollectorShape &shape, const CollectorOptions &options,
                       double run_length);

    // When the scorer has a new model.
    void use(const Scorer &scorer, const CollectorOptions &options);
    double tau() const { return rarity_.tau(); }

    // Sets the decision's weight, and its flag for a flood.
    Claim weigh(const Scorer &scorer, const Scored &scored, RepeatGuard &repeats, int64_t row,
                Span<const double> values, Decision &decision);

    RateGate rate;
    SurgeGuard surges;

    void as_in_format_1() {
        rate.as_in_format_1();
        weighed_ = 0;
    }
    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.weighed_, self.mean_weight_);
        QuietWatch::fields(archive, self.quiet_);
    }
    bool valid() const;

  private:
    double earned_weight(const Scorer &scorer, const Scored &scored) const;
    double level(double weight);

    Schema schema_;
    Rarity rarity_;
    QuietWatch quiet_;
    int64_t weighed_ = 0; // rows in the mean; 0 where weights are not levelled
    double mean_weight_ = 1;
};

} // namespace evenly
