// Drives a reducer fitter from start to end, for tests and benchmarks.
#pragma once

#include <numeric>
#include <stdexcept>
#include <vector>

#include "base/dense.hpp"
#include "evenly/model.h"
#include "prepare/reducer.hpp"
#include "prepare/reducer_fitter.hpp"

namespace evenly::testing {

template <class T> Span<T> all_of(std::vector<T> &values) {
    return {values.data(), static_cast<int64_t>(values.size())};
}

inline void plain_dots(const float *rows, int64_t count, const float *matrix, int64_t outputs,
                       int64_t length, float *out) {
    for (int64_t r = 0; r < count; ++r)
        for (int64_t o = 0; o < outputs; ++o)
            out[r * outputs + o] =
                dot(Span(rows + r * length, length), Span(matrix + o * length, length));
}

struct ReducerRequest {
    const ReducerFitter *fitter = &plain_reducer_fitter;
    int32_t kind = EVENLY_REDUCE_PCA;
    int64_t dimensions = 4;
    uint64_t seed = 0;
    double center = 0; // of every column
    DotsKernel dots = plain_dots;
    Parallel parallel;
    int64_t spare = 0; // rows and dimensions that are laid out but not used
};

class FittedReducer {
  public:
    FittedReducer(const MatrixView &rows, const ReducerRequest &request)
        : center_(rows.columns, request.center), factor_(rows.columns, 1.0), dots_(request.dots) {
        const ReducerShape shape{request.kind, rows.rows + request.spare, rows.columns,
                                 std::min(request.dimensions + request.spare, rows.columns),
                                 request.parallel.threads()};
        require(request.fitter->check(shape, &error_));
        void *state = nullptr;
        const auto layout = [&](Arena &arena) { state = request.fitter->layout(arena, shape); };
        require(measure(layout, memory_bytes, &error_));
        std::vector<uint8_t> memory(memory_bytes, 0xff); // NaN wherever a value is read unset
        require(place(layout, memory.data(), memory.size(), "memory", &error_));

        std::vector<int64_t> picked(rows.rows);
        std::iota(picked.begin(), picked.end(), 0);
        const ReducerInput input{rows,         all_of(picked), standardizer(), request.dimensions,
                                 request.seed, dots_};
        ReducerResult result;
        while (!result.done) {
            require(request.fitter->step(state, input, request.parallel, result, &error_));
            fractions.push_back(result.fraction);
        }
        if (result.bytes.size > request.fitter->result_bytes(shape))
            throw std::length_error("the result is larger than promised");
        bytes.assign(result.bytes.begin(), result.bytes.end());
        require(Reducer::parse(all_of(bytes), request.kind, rows.columns, result.dimensions,
                               reducer, &error_));
        require(reducer.check_values(&error_));
    }
    FittedReducer(const FittedReducer &) = delete; // `reducer` points into `bytes`

    // [rows][dimensions], `batch` rows at a time.
    std::vector<float> apply(const MatrixView &rows, int64_t batch = 48) {
        const int64_t dimensions = reducer.dimensions;
        std::vector<double> values(rows.columns);
        std::vector<float> block(batch * rows.columns);
        std::vector<float> scratch(
            Reducer::scratch_floats(reducer.kind, rows.columns, dimensions, batch));
        std::vector<float> out(rows.rows * dimensions);
        for (int64_t first = 0; first < rows.rows; first += batch) {
            const int64_t count = std::min(batch, rows.rows - first);
            for (int64_t i = 0; i < count; ++i) {
                rows.read(first + i, all_of(values));
                standardizer().apply(all_of(values), all_of(block).row(i, rows.columns));
            }
            reducer.apply(dots_, all_of(block), count, all_of(scratch),
                          all_of(out).slice(first * dimensions, count * dimensions));
        }
        return out;
    }

    Reducer reducer;
    std::vector<uint8_t> bytes;
    std::vector<double> fractions; // after each step
    size_t memory_bytes = 0;

  private:
    Standardizer standardizer() { return {all_of(center_), all_of(factor_)}; }
    void require(Status status) const {
        if (status != EVENLY_OK) throw std::runtime_error(error_.message);
    }

    std::vector<double> center_;
    std::vector<double> factor_;
    DotsKernel dots_;
    Error error_{};
};

} // namespace evenly::testing
