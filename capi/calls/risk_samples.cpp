// Estimators that need only a sample of points: W1, entropy and the adversary.
#include "risk/entropy.hpp"
#include "risk/wasserstein.hpp"
#include "risk_checks.hpp"

using namespace evenly;

namespace {

Status build_histogram(const evenly_matrix *points, const double *lower, const double *upper,
                       int64_t bins, void *scratch, size_t scratch_size, Histogram &histogram,
                       Error *error) {
    EVENLY_TRY(check_points(points, "points", error));
    Box box;
    EVENLY_TRY(read_box(lower, upper, points->columns, box, error));
    EVENLY_TRY(check_count(bins, 1, INT64_MAX, "bins", error));
    EVENLY_TRY(place([&](Arena &arena) { histogram = Histogram::layout(arena, points->rows); },
                     scratch, scratch_size, "scratch", error));
    return histogram.fill(*points, box, bins, error);
}

} // namespace

evenly_status evenly_wasserstein_size(int64_t max_rows, size_t *size, evenly_error *error) {
    EVENLY_TRY(check_count(max_rows, 1, Transport::row_limit, "max_rows", error));
    EVENLY_REQUIRE(size);
    return measure([&](Arena &arena) { Transport::layout(arena, max_rows); }, *size, error);
}

evenly_status evenly_wasserstein(const evenly_matrix *first, const evenly_matrix *second,
                                 int64_t max_rows, uint64_t seed, void *scratch,
                                 size_t scratch_size, evenly_estimate *estimate,
                                 evenly_error *error) {
    EVENLY_TRY(check_points(first, "first", error));
    EVENLY_TRY(check_points(second, "second", error));
    if (first->columns != second->columns)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "first has %lld columns and second has %lld; give both the same columns",
                    lld(first->columns), lld(second->columns));
    EVENLY_TRY(check_count(max_rows, 1, Transport::row_limit, "max_rows", error));
    Transport transport;
    EVENLY_TRY(place([&](Arena &arena) { transport = Transport::layout(arena, max_rows); }, scratch,
                     scratch_size, "scratch", error));
    evenly_estimate result{};
    EVENLY_TRY(transport.estimate(*first, *second, seed, result, error));
    return write_result(result, estimate, "estimate", error);
}

evenly_status evenly_entropy_size(int64_t count, size_t *size, evenly_error *error) {
    EVENLY_TRY(check_not_empty(count, "points", error));
    EVENLY_REQUIRE(size);
    return measure([&](Arena &arena) { Histogram::layout(arena, count); }, *size, error);
}

evenly_status evenly_entropy(const evenly_matrix *points, const double *lower, const double *upper,
                             int64_t bins, void *scratch, size_t scratch_size,
                             evenly_entropy_report *report, evenly_error *error) {
    Histogram histogram;
    EVENLY_TRY(
        build_histogram(points, lower, upper, bins, scratch, scratch_size, histogram, error));
    return write_result(histogram.report(), report, "report", error);
}

evenly_status evenly_adversary(const evenly_matrix *points, const double *losses,
                               const double *lower, const double *upper, int64_t bins, double gamma,
                               void *scratch, size_t scratch_size, uint8_t *chosen,
                               evenly_estimate *estimate, evenly_error *error) {
    EVENLY_TRY(check_magnitude(gamma, "gamma", error));
    Histogram histogram;
    EVENLY_TRY(
        build_histogram(points, lower, upper, bins, scratch, scratch_size, histogram, error));
    EVENLY_REQUIRE(losses);
    evenly_estimate result{};
    EVENLY_TRY(histogram.attack({losses, points->rows}, gamma, optional(chosen, points->rows),
                                result, error));
    return write_result(result, estimate, "estimate", error);
}
