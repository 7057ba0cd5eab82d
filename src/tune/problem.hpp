// What a search is given, once the boundary has checked it.
#pragma once

#include "evenly/tune.h"
#include "model/fit_api.hpp"

namespace evenly {

using TuneOptions = evenly_tune_options;
using Candidate = evenly_tune_candidate;

// One of `labels` and `targets` is empty.
struct TuneRows {
    MatrixView rows;
    Labels labels;
    Span<const double> targets;
};

struct TuneProblem {
    static constexpr int32_t target_ranges = 5;

    TuneRows training;
    TuneRows validation;
    Labels groups; // of the validation rows; may be empty
    int32_t group_count = 0;
    int32_t classes = 0; // `target_ranges` for targets
    FitOptions fit_options{};
    TuneOptions options{};

    bool has_targets() const { return !training.targets.empty(); }
};

} // namespace evenly
