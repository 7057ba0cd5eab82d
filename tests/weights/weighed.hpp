// Calls evenly_weigh in a buffer of exactly the stated size.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/random.hpp"
#include "evenly/evenly.h"

using Values = std::vector<double>;
using Numbers = std::vector<int32_t>;

inline evenly_weight_options preset(int32_t which = EVENLY_PRESET_DEFAULT) {
    evenly_weight_options options;
    REQUIRE(evenly_weight_options_init(which, sizeof options, &options, nullptr) == EVENLY_OK);
    return options;
}

inline double sum_of(const Values &values) {
    return std::accumulate(values.begin(), values.end(), 0.0);
}

inline double ess_fraction_of(const Values &w) {
    return sum_of(w) * sum_of(w) / std::inner_product(w.begin(), w.end(), w.begin(), 0.0) /
           static_cast<double>(w.size());
}

// The log-densities of a standard normal's own draws, up to a constant.
inline Values normal_log_densities(int count, int dimensions, uint64_t seed = 0) {
    const evenly::Random random(seed);
    Values values(count);
    for (int i = 0; i < count * dimensions; ++i)
        values[i / dimensions] -= 0.5 * random.normal(i) * random.normal(i);
    return values;
}

inline Numbers classes_of_sizes(const std::vector<int> &sizes) {
    Numbers labels;
    for (size_t c = 0; c < sizes.size(); ++c)
        labels.insert(labels.end(), sizes[c], static_cast<int32_t>(c));
    return labels;
}

struct Weighed {
    Values weights, shares;
    evenly_weight_summary summary{};
    evenly_error error{};
    evenly_status status = EVENLY_OK;

    explicit Weighed(const Values &log_density, const evenly_weight_options &options = preset(),
                     const Numbers &labels = {})
        : weights(log_density.size()) {
        const auto count = static_cast<int64_t>(log_density.size());
        const int32_t classes =
            labels.empty() ? 0 : *std::max_element(labels.begin(), labels.end()) + 1;
        shares.resize(classes);
        summary.struct_size = sizeof summary;
        summary.class_capacity = classes;
        summary.class_shares = shares.data();
        size_t size = 0;
        status = evenly_weigh_size(count, classes, &size, &error);
        if (status != EVENLY_OK) return;
        std::vector<char> scratch(size);
        status =
            evenly_weigh(log_density.data(), labels.empty() ? nullptr : labels.data(), count,
                         classes, &options, scratch.data(), size, weights.data(), &summary, &error);
    }
};
