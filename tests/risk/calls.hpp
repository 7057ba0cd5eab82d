// Short ways for the risk tests to call the C ABI.
#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <cstring>
#include <vector>

#include "base/random.hpp"
#include "evenly/evenly.h"

namespace risk_tests {

using Values = std::vector<double>;

template <class Result> Result blank() {
    Result result{};
    result.struct_size = sizeof result;
    return result;
}

// A buffer of exactly the size that `size_of(argument, ...)` states.
template <class Function, class Argument>
std::vector<char> scratch_for(Function size_of, Argument argument) {
    size_t size = 0;
    REQUIRE(size_of(argument, &size, nullptr) == EVENLY_OK);
    return std::vector<char>(size);
}

inline doctest::Approx near(double value, double relative = 1e-9) {
    return doctest::Approx(value).epsilon(relative).scale(1e-300);
}

inline bool mentions(const evenly_error &error, const char *words) {
    return std::strstr(error.message, words) != nullptr;
}

inline evenly_matrix matrix(const Values &values, int64_t columns) {
    return evenly_matrix_f64(values.data(), static_cast<int64_t>(values.size()) / columns, columns);
}

inline evenly_risk_report known(double risk, double gamma) {
    auto report = blank<evenly_risk_report>();
    REQUIRE(evenly_dd_risk(risk, gamma, &report, nullptr) == EVENLY_OK);
    return report;
}

struct Rows {
    Values losses;
    Values weights{}; // empty for equal ones
    evenly_risk_options options = blank<evenly_risk_options>();

    evenly_status run(double gamma, double *worst_case, evenly_risk_report &report,
                      evenly_error *error) const {
        const auto count = static_cast<int64_t>(losses.size());
        auto scratch = scratch_for(evenly_assess_size, count > 0 ? count : 1);
        return evenly_assess(losses.data(), weights.empty() ? nullptr : weights.data(), count,
                             gamma, &options, scratch.data(), scratch.size(), worst_case, &report,
                             error);
    }
    evenly_risk_report assess(double gamma, double *worst_case = nullptr) const {
        auto report = blank<evenly_risk_report>();
        REQUIRE(run(gamma, worst_case, report, nullptr) == EVENLY_OK);
        return report;
    }
    evenly_error refusal(double gamma = 0.5) const {
        auto report = blank<evenly_risk_report>();
        evenly_error error{};
        REQUIRE(run(gamma, nullptr, report, &error) != EVENLY_OK);
        return error;
    }
};

} // namespace risk_tests
