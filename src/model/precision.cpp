#include "model/precision.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace evenly {
namespace {

template <class T> T unaligned(const T *values, int64_t index) {
    T value;
    std::memcpy(&value, reinterpret_cast<const char *>(values) + index * sizeof(T), sizeof value);
    return value;
}

Status narrow(const float *from, Span<Half> to, Error *error) {
    for (int64_t i = 0; i < to.size; ++i) {
        const float weight = unaligned(from, i);
        if (!std::isfinite(weight)) return damaged("a weight is not finite", error);
        if (std::fabs(weight) > max_half)
            return fail(error, EVENLY_UNSUPPORTED,
                        "the flow has a weight of %g, and float16 ends at 65504; keep this model "
                        "in float32, or train it on scaled columns",
                        double{weight});
        to[i] = to_half(weight);
    }
    return EVENLY_OK;
}

Status widen(const Half *from, Span<float> to, Error *error) {
    for (int64_t i = 0; i < to.size; ++i) {
        const Half weight = unaligned(from, i);
        if (!half_is_finite(weight)) return damaged("a weight is not finite", error);
        to[i] = from_half(weight);
    }
    return EVENLY_OK;
}

template <class T> Span<T> writable(Span<const T> values) {
    return {const_cast<T *>(values.data), values.size};
}

} // namespace

void Conversion::start(DensityParts &density) {
    floats_ = density.parameters;
    halves_ = density.halves;
    density.parameters = {nullptr, halves_.size};
    density.halves = {nullptr, floats_.size};
}

// The file is written with a blank for the weights, and read back to find that.
Status Conversion::write(ModelParts &parts, Span<uint8_t> file, Error *error) const {
    std::fill(file.begin(), file.end(), 0);
    seal(model_kind, write_body(parts, file));
    EVENLY_TRY(read_body(file, parts, error));
    EVENLY_TRY(narrow(floats_.data, writable(parts.density.halves), error));
    EVENLY_TRY(widen(halves_.data, writable(parts.density.parameters), error));
    seal(model_kind, file);
    return EVENLY_OK;
}

} // namespace evenly
