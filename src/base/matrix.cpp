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

// The first of `count` values that the schema does not allow, or `count`. In a category, a gap is
// one more level.
template <class Value> int64_t first_refused(const Schema &schema, int64_t count, Value value_of) {
    const bool takes_gaps = schema.takes_gaps();
    for (int64_t column = 0; column < count; ++column) {
        const double value = value_of(column);
        if (std::isinf(value) ||
            (std::isnan(value) && !takes_gaps && schema.kind(column) != EVENLY_KIND_CATEGORY))
            return column;
    }
    return count;
}

} // namespace

MatrixView MatrixView::slice(int64_t first, int64_t count) const {
    MatrixView part = *this;
    part.rows = count;
    if (type == EVENLY_TABLE)
        part.row_stride += first;
    else
        part.data = address(first, 0);
    return part;
}

bool MatrixView::read(int64_t row, Span<double> values) const {
    values = values.first(columns);
    if (type == EVENLY_FLOAT32)
        copy_row<float>(address(row, 0), column_stride, values);
    else if (type == EVENLY_FLOAT64)
        copy_row<double>(address(row, 0), column_stride, values);
    else if (type == EVENLY_INT16)
        copy_row<int16_t>(address(row, 0), column_stride, values);
    else if (type == EVENLY_INT32)
        copy_row<int32_t>(address(row, 0), column_stride, values);
    else
        table().read(table(), row_stride + row, 0, values);
    return all_finite(values) ||
           first_refused(schema, columns, [&](int64_t j) { return values[j]; }) == columns;
}

Status MatrixView::check_row(int64_t row, Error *error) const {
    const int64_t column =
        first_refused(schema, columns, [&](int64_t j) { return (*this)(row, j); });
    if (column == columns) return EVENLY_OK;
    return fail_at(error, EVENLY_BAD_DATA, row, column,
                   "row %lld, column %lld is %s; drop or impute it", lld(row), lld(column),
                   std::isnan((*this)(row, column)) ? "NaN" : "infinite");
}

} // namespace evenly
