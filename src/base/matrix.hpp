// The caller's rows: numbers of any type with any strides, or the features of a table.
#pragma once

#include <cstring>

#include "base/schema.hpp"

namespace evenly {

// What the `data` of a matrix of type EVENLY_TABLE points to; its `row_stride` is its first row.
// The cells are reached through pointers, so that only a program that makes a table links that.
struct RowSource {
    static constexpr uint64_t valid_tag = 0x65766e7461626c65U;

    uint64_t tag = 0;
    int64_t rows = 0;
    Schema schema;
    // Writes as many features from `first` on as `values` has room for.
    void (*read)(const RowSource &source, int64_t row, int64_t first,
                 Span<double> values) = nullptr;
};

struct MatrixView : evenly_matrix {
    Schema schema;

    MatrixView() : evenly_matrix{} {}
    MatrixView(const evenly_matrix &matrix) : evenly_matrix(matrix) {
        if (type == EVENLY_TABLE) schema = table().schema;
    }

    double operator()(int64_t row, int64_t column) const {
        if (type == EVENLY_FLOAT32) return load<float>(address(row, column));
        if (type == EVENLY_FLOAT64) return load<double>(address(row, column));
        if (type == EVENLY_INT16) return load<int16_t>(address(row, column));
        if (type == EVENLY_INT32) return load<int32_t>(address(row, column));
        double value = 0;
        table().read(table(), row_stride + row, column, {&value, 1});
        return value;
    }

    MatrixView slice(int64_t first, int64_t count) const;
    // The same values, held to what a model or other rows hold.
    MatrixView under(const Schema &other) const {
        MatrixView view = *this;
        view.schema = other;
        return view;
    }
    bool is_single(int64_t column) const {
        return type == EVENLY_FLOAT32 || schema.has(column, Schema::single_bit);
    }

    // Copies one row, and says whether each value is finite, or a gap that the schema allows.
    bool read(int64_t row, Span<double> values) const;

    // Fails naming the row's first value that is neither.
    [[nodiscard]] Status check_row(int64_t row, Error *error) const;

    template <class T> static double load(const uint8_t *place) {
        T value;
        std::memcpy(&value, place, sizeof value);
        return value;
    }

  private:
    const RowSource &table() const { return *static_cast<const RowSource *>(data); }
    const uint8_t *address(int64_t row, int64_t column) const {
        return static_cast<const uint8_t *>(data) + row * row_stride + column * column_stride;
    }
};

} // namespace evenly
