#include "base/matrix.hpp"

#include <cmath>

namespace evenly {
namespace {

template <class T> void copy_row(const uint8_t *first, int64_t stride, Span<double> values) {
    if (stride == sizeof(T)) { // a stride known when compiling lets the loop vectorise
        for (int64_t j = 0; j < values.size; ++j)
            values[j] = MatrixView::load<T>(first + j * sizeof(T));
    } else {
        for (int64_t j = 0; j < values.size; ++j)
            values[j] = MatrixView::load<T>(first + j * stride);
    }
}

// Adding one to an exponent of all ones carries into the sign bit; this form vectorises.
bool all_finite(Span<const double> values) {
    uint64_t carries = 0;
    for (const double value : values) {
        uint64_t bits = 0;
        std::memcpy(&bits, &value, sizeof bits);
        carries |= (bits & (uint64_t{0x7ff} << 52)) + (uint64_t{1} << 52);
    }
    return carries >> 63 == 0;
}

} // namespace

bool MatrixView::read(int64_t row, Span<double> values) const {
    if (type == EVENLY_FLOAT32)
        copy_row<float>(address(row, 0), column_stride, values.first(columns));
    else
        copy_row<double>(address(row, 0), column_stride, values.first(columns));
    return all_finite(values.first(columns));
}

Status MatrixView::check_row(int64_t row, Error *error) const {
    for (int64_t column = 0; column < columns; ++column) {
        const double value = (*this)(row, column);
        if (!std::isfinite(value))
            return fail_at(error, EVENLY_BAD_DATA, row, column,
                           "row %lld, column %lld is %s; drop or impute it", lld(row), lld(column),
                           std::isnan(value) ? "NaN" : "infinite");
    }
    return EVENLY_OK;
}

} // namespace evenly
