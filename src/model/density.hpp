// The density of a point that the axes have mapped.
//
// A Gaussian's or a mixture's parameters all lie in the axes, which carry it to the standard
// normal. A flow does the rest of that work itself, given the row's class and levels.
#pragma once

#include "evenly/model.h"
#include "flow/point.hpp"
#include "model/level_network.hpp"

namespace evenly {

// What a model's file holds of it.
struct DensityParts {
    int32_t dimensions = 0;
    int32_t classes = 0;
    bool is_flow = false;
    FlowStructure flow; // empty unless it is, and then it has one of the next two
    Span<const float> parameters;
    Span<const Half> halves;
    Vocabulary vocabulary;
    Span<const float> level_weights;

    bool has_halves() const { return !halves.empty(); }
    LevelNetwork levels(DotsKernel dots = nullptr) const {
        return {vocabulary, classes, dots, level_weights.data};
    }
    int32_t conditions() const { return (classes > 0 ? 1 : 0) + vocabulary.conditions; }
    // Gives a flow's shape these dimensions, classes and tokens.
    void complete(FlowShape &shape) const {
        shape.dimensions = dimensions;
        shape.classes = classes + vocabulary.token_count();
        shape.more_labels = std::max<int32_t>(conditions() - 1, 0);
    }
};

double standard_normal(Span<const double> point); // its log-density

class Density {
  public:
    // `packed_count` is a flow's packed size, or a bound on it.
    static Density layout(Arena &arena, const DensityParts &parts, const Kernels &kernels,
                          int64_t packed_count);
    // False if a flow's order is not a permutation. The parts' arrays stay borrowed.
    [[nodiscard]] bool open(const DensityParts &parts);

    const Kernels &kernels() const { return *kernels_; }
    int32_t dimensions() const { return dimensions_; }
    bool is_flow() const { return is_flow_; }
    Flow flow() const { return {&plan_, parameters_, has_halves_ ? &halves_ : nullptr}; }

  private:
    const Kernels *kernels_ = nullptr;
    int32_t dimensions_ = 0;
    bool is_flow_ = false;
    bool has_halves_ = false;
    FlowPlan plan_;
    HalfWeights halves_;
    Span<float> packed_; // empty for the scalar kernels, which read the file's order
    const float *parameters_ = nullptr;
};

int64_t packed_count(const DensityParts &parts, const Kernels &kernels);

// One thread's scratch for scoring blocks of points. That of a flow serves any other density.
class DensityScorer {
  public:
    static DensityScorer layout(Arena &arena, const Density &density);

    int64_t block_rows() const { return block_rows_; }
    void set_point(int64_t i, Span<const double> point) const;
    // Scores as many points as `log_density` has room for. `labels` has their conditions.
    void score(const Density &density, Labels labels, Span<double> log_density) const;

  private:
    int64_t block_rows_ = 0;
    bool is_flow_ = false;
    FlowScorer flow_;
    Span<float> inputs_;   // a flow's
    Span<double> results_; // any other's
};

// The maps between a point and the standard normal, in double. Each works in place.
class DensityMap {
  public:
    static DensityMap layout(Arena &arena, const DensityParts &parts);

    // Returns the point's log-density. `gradient` is empty, or gets that of the log-density.
    double forward(const Density &density, int32_t label, Span<double> point,
                   Span<double> gradient) const;
    void inverse(const Density &density, int32_t label, Span<double> point) const;

  private:
    PointFlow flow_;
};

} // namespace evenly
