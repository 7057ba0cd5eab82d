// A confidence interval for a mean loss, which holds for skewed losses and for few of them.
//
// Each limit adds one row at the far end of the losses' range, and takes a quantile of the mean
// under random Dirichlet weights, from the beta distribution with that mean and variance. For a 0-1
// loss this is the Clopper-Pearson interval.
#pragma once

namespace evenly {

// Of losses that are scaled to lie from 0 to 1.
struct LossMoments {
    double count = 0;
    double mean = 0;
    double squares = 0; // the sum of the squared distances from the mean

    void add(double value) {
        const double distance = value - mean;
        count += 1;
        mean += distance / count;
        squares += distance * (value - mean);
    }
};

struct Interval {
    double low, high;
};

// The mean is only reported because it passed a test, by `margin` standard errors. The lower limit
// allows for that: the narrower the pass, the more of the mean may be luck.
Interval mean_interval(const LossMoments &losses, double confidence, double margin);

} // namespace evenly
