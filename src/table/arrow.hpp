// Columns that come through Arrow's C data interface. That interface gives no sizes of buffers, so
// those are trusted; every count, offset and index that it does give is checked.
#pragma once

#include "table/cells.hpp"

namespace evenly {

// These two are laid out as the interface says.
struct ArrowSchema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    ArrowSchema **children;
    ArrowSchema *dictionary;
    void (*release)(ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length;
    int64_t null_count;
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers;
    ArrowArray **children;
    ArrowArray *dictionary;
    void (*release)(ArrowArray *);
    void *private_data;
};

// How the values of one array lie.
struct ArrowType {
    enum class Layout {
        other,
        null,
        bits,
        whole,
        natural,
        real,
        decimal,
        text,
        text_view,
        fixed_text,
        list,
        fixed_list,
        record
    };

    Layout layout = Layout::other;
    int64_t size = 0; // the bytes of a value or an offset; the length of a fixed list
    bool is_time = false;
    int64_t per_unit = 1; // how many of a whole value make a second
    double factor = 1;    // the seconds of a day
    int64_t scale = 0;    // a decimal's places

    static ArrowType parse(const char *format);
    bool is_list() const { return layout == Layout::list || layout == Layout::fixed_list; }
    bool is_number() const { return layout >= Layout::bits && layout <= Layout::decimal; }
};

// A place in an array of values, with its offset added; or no place, and why.
struct ArrowPlace {
    const ArrowArray *array = nullptr;
    int64_t index = 0;
    TableCell::Type otherwise = TableCell::Type::gap;
};

// One column of a record, or an array by itself.
struct ArrowColumn {
    int64_t child = -1; // its place in the record
    ArrowType outer;    // a list, the indices of a dictionary, or the values themselves
    ArrowType values;
    bool has_dictionary = false;
    int64_t width = 1; // a list's length

    // Fails if the schema is malformed. A type that it cannot read gives values of Layout::other.
    [[nodiscard]] static Status parse(const ArrowSchema *schema, ArrowColumn &column, Error *error);
    // Fails unless the chunk has the buffers, children and lengths that the type needs.
    [[nodiscard]] Status check(const ArrowArray &chunk, Error *error) const;

    bool readable() const { return values.layout != ArrowType::Layout::other; }
    // For a checked chunk. The length of its first list, or 0 if it has none.
    int64_t first_length(const ArrowArray &chunk) const;
    // Where a row's value lies, or the first of its list.
    ArrowPlace locate(const ArrowArray &chunk, int64_t row) const;
    TableCell cell(const ArrowPlace &place, int64_t element) const;

  private:
    ArrowPlace outer_place(const ArrowArray &chunk, int64_t row) const;
};

// Fails unless `schema` is live, and has its children.
[[nodiscard]] Status check_arrow_schema(const ArrowSchema *schema, Error *error);
// Fails unless `chunk` is a live array of that type with so many children.
[[nodiscard]] Status check_arrow_array(const ArrowArray *chunk, const ArrowType &type,
                                       int64_t children, Error *error);

} // namespace evenly
