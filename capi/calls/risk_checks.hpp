// The argument checks that the risk entry points share.
#pragma once

#include <cmath>

#include "boundary.hpp"
#include "risk/box.hpp"

namespace evenly {

// `rule` finishes the sentence "it must be ...".
[[nodiscard]] inline Status check_that(bool holds, double value, const char *name, const char *rule,
                                       Error *error) {
    if (holds) return EVENLY_OK;
    if (std::isnan(value))
        return fail(error, EVENLY_BAD_ARGUMENT, "%s is NaN; it must be %s", name, rule);
    return fail(error, EVENLY_BAD_ARGUMENT, "%s is %.15g; it must be %s", name, value, rule);
}

[[nodiscard]] inline Status check_probability(double value, const char *name, Error *error) {
    return check_that(value >= 0 && value <= 1, value, name, "in [0, 1]", error);
}

[[nodiscard]] inline Status check_magnitude(double value, const char *name, Error *error) {
    return check_that(value >= 0 && std::isfinite(value), value, name, "finite and 0 or more",
                      error);
}

[[nodiscard]] inline Status check_confidence(double value, Error *error) {
    return check_that(value > 0 && value < 1, value, "confidence",
                      "strictly between 0 and 1, such as 0.95", error);
}

// `name` is a plural.
[[nodiscard]] inline Status check_not_empty(int64_t count, const char *name, Error *error) {
    if (count == 0)
        return fail(error, EVENLY_BAD_DATA, "the input is empty: there are no %s; give one or more",
                    name);
    return check_count(count, 1, EVENLY_MAX_ROWS, "count", error);
}

[[nodiscard]] inline Status check_points(const evenly_matrix *points, const char *name,
                                         Error *error) {
    EVENLY_TRY(check_matrix(points, name, error));
    if (!MatrixView(*points).schema.is_only_numbers())
        return fail(error, EVENLY_BAD_DATA,
                    "%s has categories, times or gaps; give columns of numbers without gaps", name);
    return check_not_empty(points->rows, "rows", error);
}

[[nodiscard]] inline Status read_box(const double *lower, const double *upper, int64_t dimensions,
                                     Box &box, Error *error) {
    EVENLY_REQUIRE(lower);
    EVENLY_REQUIRE(upper);
    box = {{lower, dimensions}, {upper, dimensions}};
    return box.check(error);
}

} // namespace evenly
