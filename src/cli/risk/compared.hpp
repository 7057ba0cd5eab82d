// The set that --compare names, and the gamma at which it lies from DATA.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

// For the commands that take it only to estimate gamma.
extern const Flag compare_flag;

// It needs the columns of `schema`, and no labels.
Dataset load_compared(Job &job, const Schema &schema);

struct Gamma : evenly_gamma_estimate {
    std::string column_name; // empty if no column stands out

    bool is_finite() const { return (cautions & EVENLY_RISK_NO_GAMMA) == 0; }
};
extern const char *const about_gamma; // what the estimate is, and how it errs

// Also tells the summary. `weights` is empty for equal ones.
Gamma estimate_gamma(Job &job, const Dataset &data, const Dataset &compared,
                     const std::vector<double> &weights = {});

// Adds the worst case of the data's losses at that gamma, if there is one.
void summarise_worst_case(Summary &summary, const Gamma &gamma, const std::vector<double> &losses);

} // namespace evenly::cli
