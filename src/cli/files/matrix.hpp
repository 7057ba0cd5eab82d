// Numbers in a form that the library reads, together with whatever holds them.
#pragma once

#include <evenly/evenly.h>

#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

namespace evenly::cli {

struct Matrix {
    evenly_matrix view{};
    std::shared_ptr<const void> owner;

    // From float or double values, row after row.
    template <class T> static Matrix own(std::vector<T> values, int64_t rows, int64_t columns) {
        const auto held = std::make_shared<const std::vector<T>>(std::move(values));
        if constexpr (std::is_same_v<T, float>)
            return {evenly_matrix_f32(held->data(), rows, columns), held};
        else
            return {evenly_matrix_f64(held->data(), rows, columns), held};
    }

    int64_t rows() const { return view.rows; }
    int64_t columns() const { return view.columns; }

    double at(int64_t row, int64_t column) const {
        return view.type == EVENLY_FLOAT32 ? load<float>(row, column) : load<double>(row, column);
    }

    Matrix slice(int64_t first_row, int64_t count) const {
        Matrix part = *this;
        part.view.data = address(first_row, 0);
        part.view.rows = count;
        return part;
    }

  private:
    const char *address(int64_t row, int64_t column) const {
        return static_cast<const char *>(view.data) + row * view.row_stride +
               column * view.column_stride;
    }

    template <class T> T load(int64_t row, int64_t column) const {
        T value;
        std::memcpy(&value, address(row, column), sizeof value);
        return value;
    }
};

} // namespace evenly::cli
