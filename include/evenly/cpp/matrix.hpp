// Rows of numbers, and their columns' names. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_MATRIX_HPP
#define EVENLY_CPP_MATRIX_HPP

#include <cstring>

#include "base.hpp"

namespace evenly {
inline namespace v1 {

namespace detail {

// Whose features a Table can take: at most one of these.
struct Like {
    std::shared_ptr<const evenly_model> model;
    std::shared_ptr<const evenly_table> table;
    std::shared_ptr<const evenly_collector> collector;

    explicit operator bool() const { return model || table || collector; }
    bool operator==(const Like &other) const {
        return model == other.model && table == other.table && collector == other.collector;
    }
};

} // namespace detail

// The columns of a table or a model. `names` is empty where they have none.
struct ColumnSet {
    int64_t count = 0;
    std::vector<std::string> names = {};
    std::string owner = "the table"; // for messages
    detail::Like origin = {};

    // The numbers of those to use for `wanted`, in its order. If that has no columns, all but an
    // index. `left_out` is empty, or 1 for each column that is no feature.
    std::vector<int32_t> match(const ColumnSet &wanted, Span<uint8_t> left_out = {}) const {
        const detail::CStrings own(names), others(wanted.names);
        const evenly_columns has = {sizeof has, static_cast<int32_t>(count), own.get(),
                                    detail::optional(count, left_out, "left_out"), owner.c_str()};
        const evenly_columns needs = {sizeof needs, static_cast<int32_t>(wanted.count),
                                      others.get(), nullptr, wanted.owner.c_str()};
        const detail::Memory scratch(evenly_columns_match_size, &has, &needs);
        auto chosen = detail::room<int32_t>(count);
        chosen.resize(static_cast<size_t>(detail::output<int32_t>(
            evenly_columns_match, &has, &needs, scratch.data(), scratch.size(), chosen.data())));
        return chosen;
    }
};

struct Matrix;

namespace detail {

// What a Matrix needs of its Table. It is virtual so that only a program with a table links that.
struct TableState {
    virtual ~TableState() = default;
    virtual const evenly_table *handle() const = 0;
    virtual std::vector<double> read(int64_t first_row, int64_t count) const = 0;
    // None if it has those features already.
    virtual std::optional<Matrix> read_as(const ColumnSet &wanted) const = 0;
};

} // namespace detail

// Borrowed floats, doubles, or integers of 16 or 32 bits, stored row after row. For other strides,
// fill an evenly_matrix.
struct Matrix : evenly_matrix {
    Matrix() : evenly_matrix() {}
    Matrix(const evenly_matrix &view, std::shared_ptr<const void> owner = {})
        : evenly_matrix(view), owner_(std::move(owner)) {}
    Matrix(Span<float> values, int64_t width)
        : Matrix(evenly_matrix_f32(values.data(), height(values.size(), width), width)) {}
    Matrix(Span<double> values, int64_t width)
        : Matrix(evenly_matrix_f64(values.data(), height(values.size(), width), width)) {}
    Matrix(Span<int16_t> values, int64_t width)
        : Matrix(evenly_matrix_i16(values.data(), height(values.size(), width), width)) {}
    Matrix(Span<int32_t> values, int64_t width)
        : Matrix(evenly_matrix_i32(values.data(), height(values.size(), width), width)) {}

    // One that holds its values.
    template <class T> static Matrix own(std::vector<T> values, int64_t count, int64_t width) {
        const auto held = std::make_shared<const std::vector<T>>(std::move(values));
        if constexpr (std::is_same_v<T, float>)
            return Matrix(evenly_matrix_f32(held->data(), count, width), held);
        else if constexpr (std::is_same_v<T, int16_t>)
            return Matrix(evenly_matrix_i16(held->data(), count, width), held);
        else if constexpr (std::is_same_v<T, int32_t>)
            return Matrix(evenly_matrix_i32(held->data(), count, width), held);
        else
            return Matrix(evenly_matrix_f64(held->data(), count, width), held);
    }

    // With a name for each column. A model stores these, and finds its columns by them.
    Matrix named(std::vector<std::string> names) const {
        detail::exactly<std::string>(columns, names, "names");
        Matrix result = *this;
        result.names_ = std::move(names);
        return result;
    }
    ColumnSet column_set() const {
        ColumnSet set = {columns, names_};
        if (table_) set.origin.table = {table_, table()};
        return set;
    }
    // NULL unless these are the features of a Table.
    const evenly_table *table() const { return table_ ? table_->handle() : nullptr; }

    double at(int64_t row, int64_t column) const {
        if (type == EVENLY_TABLE && !table_)
            throw Error(EVENLY_BAD_ARGUMENT, "only its table can read this matrix");
        if (type == EVENLY_TABLE)
            return table_->read(first_row_ + row, 1)[static_cast<size_t>(column)];
        if (type == EVENLY_INT16) return load<int16_t>(row, column);
        if (type == EVENLY_INT32) return load<int32_t>(row, column);
        return type == EVENLY_FLOAT32 ? load<float>(row, column) : load<double>(row, column);
    }

    Matrix slice(int64_t first_row, int64_t count) const {
        Matrix part = *this;
        if (type == EVENLY_TABLE)
            part.row_stride += first_row;
        else
            part.data = address(first_row, 0);
        part.first_row_ += first_row;
        part.rows = count;
        return part;
    }

    // With the columns that ColumnSet::match finds. It is a copy unless those are all, in order.
    Matrix arranged(const ColumnSet &wanted = {}) const {
        if (table_ && wanted.origin) {
            const std::optional<Matrix> again = table_->read_as(wanted);
            return again ? again->slice(first_row_, rows) : *this;
        }
        if (names_.empty() || (table_ && wanted.count == 0)) return *this;
        const std::vector<int32_t> chosen = column_set().match(wanted);
        if (chosen.size() == names_.size() && std::is_sorted(chosen.begin(), chosen.end()))
            return *this;
        Matrix copy = type == EVENLY_FLOAT32 ? gathered<float>(chosen) : gathered<double>(chosen);
        for (const int32_t column : chosen)
            copy.names_.push_back(names_[static_cast<size_t>(column)]);
        return copy;
    }

  protected:
    Matrix(const evenly_matrix &view, const char *const *names,
           std::shared_ptr<const detail::TableState> state)
        : evenly_matrix(view), table_(std::move(state)) {
        if (names != nullptr) names_.assign(names, names + columns);
    }

  private:
    static int64_t height(int64_t count, int64_t width) {
        if (width < 1 || width > INT32_MAX || count % width != 0)
            throw Error(EVENLY_BAD_ARGUMENT, std::to_string(count) +
                                                 " values do not make rows of " +
                                                 std::to_string(width) + " columns");
        return count / width;
    }

    const char *address(int64_t row, int64_t column) const {
        return static_cast<const char *>(data) + row * row_stride + column * column_stride;
    }

    template <class T> T load(int64_t row, int64_t column) const {
        T value;
        std::memcpy(&value, address(row, column), sizeof value);
        return value;
    }

    template <class T> Matrix gathered(const std::vector<int32_t> &chosen) const {
        std::vector<T> values;
        for (int64_t row = 0; row < rows; ++row)
            for (const int32_t column : chosen) values.push_back(static_cast<T>(at(row, column)));
        return own(std::move(values), rows, static_cast<int64_t>(chosen.size()));
    }

    std::shared_ptr<const void> owner_;
    std::vector<std::string> names_;
    std::shared_ptr<const detail::TableState> table_;
    int64_t first_row_ = 0; // in that table
};

} // namespace v1
} // namespace evenly

#endif
