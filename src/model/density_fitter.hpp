// Fits a density to a prepared sample, in bounded steps. A flow is trained. A Gaussian or a mixture
// was fitted with the axes, and only has its held-out rows scored. Any levels come first.
#pragma once

#include "flow/trainer.hpp"
#include "model/density.hpp"
#include "model/level_fitter.hpp"

namespace evenly {

class DensityFitter {
  public:
    // Takes what lasts, and gives parts of the largest sizes that a fit can have. `options` are
    // resolved, and stay borrowed.
    DensityParts layout(Arena &lasting, const evenly_fit_options &options, const Kernels &kernels,
                        const Vocabulary &largest);
    // The bytes that start() takes, at most.
    int64_t work_size();

    // Leaves out the rows of fold `without`, which is -1 for none.
    void start(Arena work, const Preparation &prepared, int32_t without);
    // True once parts() is complete.
    bool step(const Parallel &parallel);

    const DensityParts &parts() const { return parts_; }
    const TrainingRecord &record() const { return parts_.is_flow ? trainer_.record() : record_; }

  private:
    void set_shape(int32_t dimensions, const Vocabulary &vocabulary, bool few_rows);
    void layout_work(Arena &work, int64_t packed_count);
    bool score_held_out();

    const evenly_fit_options *options_ = nullptr;
    const Kernels *kernels_ = nullptr;
    DensityParts parts_;
    Span<int32_t> order_, degrees_;
    Span<float> parameters_, level_weights_;

    Span<int32_t> training_rows_, held_out_rows_;
    LevelFitter levels_;
    FlowPlan plan_;
    Trainer trainer_;

    // Without a flow.
    TrainingRows rows_;
    TrainingRecord record_;
    Span<double> point_, scores_;
    Span<float> rounded_;
    int64_t position_ = 0;
};

// The packed size of the largest flow that has the shape of these parts.
int64_t most_packed(const DensityParts &parts, const Kernels &kernels);

} // namespace evenly
