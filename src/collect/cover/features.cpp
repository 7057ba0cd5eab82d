#include "collect/cover/features.hpp"

#include <cstring>

#include "base/random.hpp"

namespace evenly {
namespace {

uint64_t hash_level(double value) {
    if (std::isnan(value)) return mix(1);
    uint64_t bits = 0;
    if (value != 0) std::memcpy(&bits, &value, sizeof bits);
    return mix(bits);
}

} // namespace

Features Features::layout(Arena &arena, const CollectorShape &shape, int64_t window) {
    const int64_t codes =
        shape.categories + (shape.classes > 0 ? 1 : 0) + (shape.schema.takes_gaps() ? 1 : 0);
    const bool folds = window > 1;
    Features features;
    features.window_ = window;
    features.numbers_ =
        take_zeros<double>(arena, shape.numbers * (folds ? int64_t{per_number} : 1));
    features.codes_ = take_zeros<float>(arena, codes * (folds ? 2 : 1));
    features.sums_ = take_zeros<double>(arena, folds ? shape.numbers * per_sum : 0);
    return features;
}

void Features::add(const CollectorShape &shape, int64_t place, Span<const double> values,
                   int32_t label) {
    int64_t number = 0, code = 0;
    uint64_t gaps = 0;
    for (int64_t j = 0; j < values.size; ++j) {
        if (shape.schema.is_number(j)) {
            if (std::isnan(values[j])) gaps += mix(number + 1);
            add_number(number++, place, values[j]);
        } else if (shape.schema.kind(j) == EVENLY_KIND_CATEGORY) {
            add_code(code++, place, hash_level(values[j]));
        }
    }
    if (shape.classes > 0) add_code(code++, place, mix(label));
    if (shape.schema.takes_gaps()) add_code(code, place, gaps);
}

// Welford's running variance. Until the window ends, `spread` and `step` hold sums.
void Features::add_number(int64_t number, int64_t place, double value) {
    if (window_ == 1) {
        numbers_[number] = value;
        return;
    }
    const Span<double> own = numbers_.row(number, per_number), sums = sums_.row(number, per_sum);
    if (place == 0) {
        std::fill(own.begin(), own.end(), std::numeric_limits<double>::quiet_NaN());
        sums[count] = 0;
    }
    if (!std::isnan(value)) {
        if (++sums[count] == 1) {
            own[mean] = own[least] = own[most] = sums[previous] = value;
            own[spread] = own[step] = 0;
        }
        const double deviation = value - own[mean];
        own[mean] += deviation / sums[count];
        own[spread] += deviation * (value - own[mean]);
        own[least] = std::min(own[least], value);
        own[most] = std::max(own[most], value);
        own[step] += std::fabs(value - sums[previous]);
        sums[previous] = value;
    }
    if (place < window_ - 1) return;
    own[spread] = std::sqrt(own[spread] / sums[count]);
    own[step] /= sums[count] - 1;
}

void Features::add_code(int64_t code, int64_t place, uint64_t hash) {
    const auto value = static_cast<float>(static_cast<uint32_t>(hash >> 40));
    if (window_ == 1) {
        codes_[code] = value;
        return;
    }
    float &lowest = codes_[2 * code], &highest = codes_[2 * code + 1];
    lowest = place == 0 ? value : std::min(lowest, value);
    highest = place == 0 ? value : std::max(highest, value);
}

} // namespace evenly
