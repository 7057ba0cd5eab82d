// From flags to the library's options for fitting and weighting.
#pragma once

#include "job.hpp"

namespace evenly::cli {

extern const Choices reducers, scalings, label_rules, kernel_sets;
extern const Flag model_flag, save_model_flag, folds_flag, kernels_flag, preset_flag, cap_flag,
    junk_flag;

FlagGroup fitting_flags();   // all but --preset shape the density alone
FlagGroup weighting_flags(); // --tau, --ess, --cap-quantile, --junk, --label-rule
// The groups of a command that reads DATA and may fit: its own flags first, then the shared ones.
std::vector<FlagGroup> with_shared_flags(std::vector<Flag> own, bool weighting);

// Fails on a flag that only shapes a fit.
void refuse_fitting(const Arguments &arguments, std::string_view when);

int32_t chosen_preset(const Arguments &arguments);
int32_t chosen_kernels(const Arguments &arguments);
// The preset's options, with each flag laid over them. Names and classes are left unset.
evenly_fit_options fit_options(const Job &job, bool for_selection = false);
evenly_weight_options weight_options(const Arguments &arguments, bool for_selection = false);
// --seed, --kernels and --threads alone.
void set_running_options(const Job &job, evenly_fit_options &options);
evenly_weight_options preset_weight_options(int32_t preset);
// The weighting flags laid over other defaults.
evenly_weight_options overlay_weighting(const Arguments &arguments, evenly_weight_options options);

} // namespace evenly::cli
