// What a caller wants selected, with every choice that was left open settled.
#pragma once

#include "evenly/selection.h"
#include "kernels/kernels.hpp"
#include "model/fit_api.hpp"

namespace evenly {

struct SourceTable;
using SelectionOptions = evenly_selection_options;

struct SelectionRequest {
    MatrixView rows;
    Labels labels;
    Span<const double> priority;
    MatrixView have; // of no rows if there are none
    Labels have_labels;
    MatrixView typical; // `rows`, unless others were given
    const Model *model = nullptr;
    const SourceTable *table = nullptr; // whose columns the next two name
    Span<const evenly_quota> quotas;
    const char *group_column = nullptr;
    int64_t keep = 0;
    SelectionOptions options{};
    FitOptions fit_options{}; // with the true number of classes
    WeightOptions weight_options{};

    // Set by settle(), which also replaces EVENLY_METHOD_AUTO.
    bool weighs_by_density = false;
    bool by_model_alone = false; // as evenly_select, so what a reducer leaves out does not count
    const Kernels *kernels = nullptr;

    // Checks the options against each other and the shapes. It reads no array.
    [[nodiscard]] Status settle(Error *error);

    bool covers() const { return options.method != EVENLY_METHOD_RARE; }
    bool has_rules() const { return !quotas.empty() || group_column != nullptr; }
    int64_t column_named(const char *name) const; // for a name that settle() has checked
    bool has_density() const;
    int32_t coordinates() const; // never AUTO
    const ReducerFitter &fitter() const;
    // The weights that a model fitted on the way stores: a fit's defaults where none was given.
    WeightOptions model_weighting() const;
    // Those that choose the rows, by a density under `reducer`.
    WeightOptions weighting(int32_t reducer) const;
};

} // namespace evenly
