// Finds the largest tau up to 1 at which the effective sample size keeps a given share of its value
// at tau = 0. The caller measures that share at each tau asked for.
#pragma once

namespace evenly {

class TauSearch {
  public:
    TauSearch() = default;
    // `spread` is the most by which two rows' capped log-densities differ.
    TauSearch(double wanted_share, double spread);

    bool done() const { return done_; }
    // The tau to measure next; when done, the answer.
    double tau() const { return tau_; }
    void report(double share);

  private:
    // An end of the bracket: log tau, and log(share / wanted) there.
    struct End {
        double log_tau = 0;
        double excess = 0;
    };

    double wanted_ = 0;
    End low_, high_;
    bool low_measured_ = false;
    int last_moved_ = 0; // -1 for the low end, 1 for the high end
    double tau_ = 0;
    bool done_ = true;
};

} // namespace evenly
