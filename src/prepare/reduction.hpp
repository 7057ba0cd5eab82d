// Gets a reducer fitted: standardises the columns, sets outliers aside, runs the fitter, and maps
// the sample to its coordinates.
#pragma once

#include "kernels/kernels.hpp"
#include "prepare/reducer.hpp"
#include "prepare/reducer_fitter.hpp"
#include "prepare/sample.hpp"

namespace evenly {

// A reducer with the scaling around it: coordinates = unit * reducer(standardizer(row)).
struct Reduction {
    Standardizer standardizer;
    double unit = 1;
    Reducer reducer;
};

// The rows that go through a reducer at a time.
inline int64_t reducer_block_rows(const Kernels &kernels) { return kernels.lanes == 1 ? 1 : 24; }
// Only its kind and sizes are to be read.
Reducer largest_reducer(const ReducerShape &shape);

// One thread's scratch for taking a few rows through a reduction.
class ReductionBlock {
  public:
    static ReductionBlock layout(Arena &arena, const Reducer &shape, int64_t rows);

    int64_t capacity() const { return capacity_; }
    void set_row(const Reduction &reduction, int64_t i, Span<const double> values) const;
    // `coordinates` is [count][dimensions].
    void reduce(const Reduction &reduction, DotsKernel dots, int64_t count,
                Span<double> coordinates) const;

  private:
    int64_t capacity_ = 0;
    Span<float> rows_, scratch_, out_;
};

class ReductionFitter {
  public:
    // The results go in `lasting`. What is taken from `work` is free again after the last step.
    static ReductionFitter layout(Arena &lasting, Arena &work, const ReducerShape &shape,
                                  const ReducerFitter &fitter, int64_t block_rows);

    void start(TrainingSample &sample, int64_t dimensions, int32_t units, uint64_t seed,
               DotsKernel dots);
    [[nodiscard]] Status step(const Parallel &parallel, int64_t budget, Error *error);
    bool done() const { return stage_ == Stage::done; }
    double fraction() const { return result_.fraction; }

    const Reduction &reduction() const { return reduction_; }
    bool cut_to_rank() const { return reduction_.reducer.dimensions < input_.dimensions; }
    // A row for each sampled row.
    MatrixView coordinates() const;

  private:
    enum class Stage { columns, norms, fitting, mapping, done };

    void measure_columns(int64_t budget);
    void choose_factors();
    void measure_norms(int64_t budget);
    void pick_rows();
    [[nodiscard]] Status fit(const Parallel &parallel, Error *error);
    void map_rows(int64_t budget);

    const ReducerFitter *fitter_ = nullptr;
    void *state_ = nullptr;
    ReducerShape shape_;
    TrainingSample *sample_ = nullptr;
    int32_t units_ = 0;
    Stage stage_ = Stage::columns;
    int64_t position_ = 0;
    ReducerInput input_;
    ReducerResult result_;
    Reduction reduction_;
    ReductionBlock block_;
    Span<const int32_t> usable_;
    Span<double> center_, factor_, coordinates_, values_, probes_, norms_;
    Span<uint8_t> saved_, is_outlier_;
    Span<int64_t> picked_;
};

} // namespace evenly
