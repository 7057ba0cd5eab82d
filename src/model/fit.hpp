// A fit in progress. fit_layout.cpp places it, fit_steps.cpp runs it, fit_warnings.cpp words it.
#pragma once

#include <array>

#include "model/density_fitter.hpp"
#include "model/fit_api.hpp"
#include "model/model.hpp"

namespace evenly {

constexpr int32_t warning_count = 10;
using WarningText = std::array<char, 240>;

// The densities of all rows, and the weights calibrated on them.
struct RowDensities {
    Span<double> log_density;
    Span<double> weight_density; // what the calibration takes
    Span<uint8_t> saved;
    Calibration calibration;
};

struct Fit {
    static constexpr uint64_t valid_tag = 0x65766e5f66697421U;

    enum class Phase { prepare, train, score, calibrate, write, seal, open, done };

    // Out-of-fold flows are trained first, and the model's own last.
    bool in_fold() const { return fold < options.folds; }
    RowDensities &current() { return in_fold() ? out_of_fold : own; }
    // The stages take turns with `work`.
    Arena work_arena() const { return {work.data, static_cast<size_t>(work.size)}; }

    uint64_t tag = 0;
    MatrixView rows;
    Span<int32_t> labels; // a copy, since the results need them after the last step
    FitOptions options{};
    WeightOptions weight_options{};
    const Kernels *kernels = nullptr;
    const Model *source = nullptr; // of a calibration, until its last step

    Phase phase = Phase::prepare;
    int32_t fold = 0;
    int64_t position = 0; // among the rows, while scoring
    double fraction = 0;
    Error failure{};

    // What lasts until the end.
    ModelParts parts;
    Span<int64_t> class_rows;
    Span<double> class_shares, density_quantiles;
    Preparation preparation;
    DensityFitter density;
    RowDensities own, out_of_fold;
    Span<uint8_t> file;
    Sealer sealer;
    TrainingRecord record;
    Span<WarningText> warning_texts;

    // What one stage lays out in `work`.
    Span<uint8_t> work;
    Model *model = nullptr;
    Memory scratch;
    Calibrator calibrator;
    Span<double> gathered, gathered_densities; // one fold's rows, a block at a time
    Span<int32_t> gathered_labels;
};

// Each lays out one stage's share of a fit's `work`, for the density in `fit.parts`.
void layout_scoring(Arena &arena, Fit &fit, int64_t packed_count);
void layout_calibrating(Arena &arena, Fit &fit);

// For a fit that has just been placed over a model's parts.
[[nodiscard]] Status begin_scoring(Fit &fit, Error *error);

[[nodiscard]] Status calibration_size(const Model &model, int64_t rows, int32_t threads,
                                      size_t &size, Error *error);
[[nodiscard]] Status start_calibration(const Model &model, const MatrixView &rows, Labels labels,
                                       const WeightOptions &weight_options, int32_t threads,
                                       Memory memory, Fit *&fit, Error *error);

// Sets `fit.parts.warnings` and their texts.
void raise_warnings(Fit &fit);
const char *warning_text(uint32_t flag);

} // namespace evenly
