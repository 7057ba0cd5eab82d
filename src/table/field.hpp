// The cells of one of the caller's columns, or of a list, which is several columns.
#pragma once

#include <cstring>

#include "evenly/table.h"
#include "table/arrow.hpp"

namespace evenly {

inline const uint8_t *value_at(const evenly_source &source, int64_t i) {
    return static_cast<const uint8_t *>(source.values) + i * source.stride;
}

struct TableField {
    evenly_source source{};
    const char *name = nullptr;
    ArrowColumn arrow;
    Span<const int64_t> chunk_ends; // in rows

    bool from_arrow() const { return source.type == EVENLY_SOURCE_ARROW; }
    bool readable() const { return !from_arrow() || arrow.readable(); }
    bool is_list() const { return from_arrow() && arrow.outer.is_list() && readable(); }
    int64_t width() const { return is_list() ? arrow.width : 1; }
    bool is_plain_floats() const {
        return source.codes == nullptr &&
               (source.type == EVENLY_SOURCE_FLOAT32 || source.type == EVENLY_SOURCE_FLOAT64);
    }
    bool is_single() const;
    int32_t kind_by_type() const;

    // A list's row is located once for all its cells.
    ArrowPlace locate(int64_t row) const;
    TableCell cell(const ArrowPlace &place, int64_t element) const {
        return from_arrow() ? arrow.cell(place, element) : plain_cell(place);
    }

    // Of plain floats: one row's, and those of the rows from `first_row` on.
    double float_at(int64_t row) const {
        const uint8_t *value = value_at(source, row);
        return source.type == EVENLY_SOURCE_FLOAT32 ? load<float>(value) : load<double>(value);
    }
    void read_floats(int64_t first_row, Span<double> values) const;

    // For a column without gaps: where it lies, if as floats at even steps. Otherwise no data.
    evenly_matrix as_matrix(int64_t element) const;

  private:
    template <class T> static T load(const uint8_t *place) {
        T value;
        std::memcpy(static_cast<void *>(&value), place, sizeof(T));
        return value;
    }

    TableCell plain_cell(const ArrowPlace &place) const;
};

// One checked source, taken apart.
class SourceFields {
  public:
    // `number` is its place among the sources, for messages.
    [[nodiscard]] Status open(const evenly_source &source, int64_t number, Error *error);

    int64_t rows() const { return rows_; }
    int64_t count() const { return is_record_ ? schema().n_children : 1; }
    // Without its `chunk_ends`.
    [[nodiscard]] Status field(int64_t i, TableField &found, Error *error) const;
    Span<const int64_t> layout_chunk_ends(Arena &arena) const;

  private:
    const ArrowSchema &schema() const {
        return *static_cast<const ArrowSchema *>(source_.arrow_schema);
    }
    Status open_arrow(Error *error);
    Status arrow_field(int64_t i, TableField &found, Error *error) const;
    Status blame(Status status, const char *name, const Error &cause, Error *error) const;

    evenly_source source_{};
    int64_t number_ = 0;
    int64_t rows_ = 0;
    bool is_record_ = false;
};

} // namespace evenly
