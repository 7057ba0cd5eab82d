// The parts of a summary that several commands share.
#pragma once

#include "models/modelled.hpp"

namespace evenly::cli {

// Figures that several commands print.
extern const Field tau_field, ess_field, held_out_field;

// JSON always has the details.
void summarise_model(Summary &summary, const Model &model, bool in_detail = false);
void summarise_training(Job &job, const Fit &fit);
void warn_of_fit(Summary &summary, const Fit &fit, uint32_t flags = UINT32_MAX);
// Tau, the effective sample size, the capped rows, each class's share, and the warnings. For
// weights that come from no curve over a density, only JSON has tau and the cap.
void summarise_weights(Summary &summary, const Weighed &weights, const Dataset &data,
                       bool has_curve = true);
// Lists up to `count` rows, heaviest first. `log_density` may be empty.
void summarise_heaviest(Summary &summary, const std::vector<double> &weights,
                        const std::vector<double> &log_density, const Dataset &data, int64_t count);

} // namespace evenly::cli
