// Lets reducers.py time a reducer's fit alone, which the C ABI only runs as part of a whole fit.
#include <chrono>

#include "learn/fitted_reducer.hpp"

using namespace evenly;

// Fits on the first `fitted` of `count` rows and maps all of them. Gives both times in `seconds`,
// and returns the dimensions reached.
extern "C" EVENLY_API int64_t reduce(int32_t kind, const float *rows, int64_t fitted, int64_t count,
                                     int64_t columns, int64_t dimensions, uint64_t seed, float *out,
                                     double *seconds) {
    using Clock = std::chrono::steady_clock;
    testing::ReducerRequest request;
    request.fitter = &blas_reducer_fitter;
    request.kind = kind;
    request.dimensions = dimensions;
    request.seed = seed;
    request.dots = find_dots(EVENLY_KERNELS_AUTO);

    const auto start = Clock::now();
    testing::FittedReducer reducer(evenly_matrix_f32(rows, fitted, columns), request);
    const auto middle = Clock::now();
    const std::vector<float> points = reducer.apply(evenly_matrix_f32(rows, count, columns));
    seconds[0] = std::chrono::duration<double>(middle - start).count();
    seconds[1] = std::chrono::duration<double>(Clock::now() - middle).count();
    std::copy(points.begin(), points.end(), out);
    return reducer.reducer.dimensions;
}
