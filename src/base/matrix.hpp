// The caller's rows, of either type and with any strides.
#pragma once

#include <cstring>

#include "base/span.hpp"
#include "base/status.hpp"

namespace evenly {

struct MatrixView : evenly_matrix {
    MatrixView() : evenly_matrix{} {}
    MatrixView(const evenly_matrix &matrix) : evenly_matrix(matrix) {}

    const uint8_t *address(int64_t row, int64_t column) const {
        return static_cast<const uint8_t *>(data) + row * row_stride + column * column_stride;
    }

    double operator()(int64_t row, int64_t column) const {
        return type == EVENLY_FLOAT32 ? load<float>(address(row, column))
                                      : load<double>(address(row, column));
    }

    MatrixView slice(int64_t first, int64_t count) const {
        return evenly_matrix{address(first, 0), type, count, columns, row_stride, column_stride};
    }

    // Copies one row, and says whether all of it is finite.
    bool read(int64_t row, Span<double> values) const;

    // Fails naming the row's first value that is not finite.
    [[nodiscard]] Status check_row(int64_t row, Error *error) const;

    template <class T> static double load(const uint8_t *place) {
        T value;
        std::memcpy(&value, place, sizeof value);
        return value;
    }
};

} // namespace evenly
