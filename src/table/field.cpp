#include "table/field.hpp"

#include "base/matrix.hpp"
#include "naming/text.hpp"

namespace evenly {
namespace {

using Layout = ArrowType::Layout;

const ArrowArray &chunk_of(const evenly_source &source, int64_t i) {
    return *reinterpret_cast<const ArrowArray *>(value_at(source, i));
}

} // namespace

bool TableField::is_single() const {
    return from_arrow() ? arrow.values.layout == Layout::real && arrow.values.size < 8
                        : source.type == EVENLY_SOURCE_FLOAT32;
}

int32_t TableField::kind_by_type() const {
    if (source.type == EVENLY_SOURCE_SECONDS || arrow.values.is_time) return EVENLY_KIND_TIME;
    const bool of_text =
        from_arrow() ? arrow.values.layout >= Layout::text : source.type == EVENLY_SOURCE_TEXT;
    return of_text ? EVENLY_KIND_CATEGORY : EVENLY_KIND_NUMBER;
}

// Without Arrow the place has no array, and its index is -1 where there is no value.
ArrowPlace TableField::locate(int64_t row) const {
    if (from_arrow()) {
        const int64_t chunk =
            std::upper_bound(chunk_ends.begin(), chunk_ends.end(), row) - chunk_ends.begin();
        return arrow.locate(chunk_of(source, chunk), row - (chunk > 0 ? chunk_ends[chunk - 1] : 0));
    }
    const int64_t index = source.codes != nullptr ? source.codes[row] : row;
    if (index < -1 || index >= source.count) return {nullptr, -1, TableCell::Type::damaged};
    return {nullptr, index};
}

TableCell TableField::plain_cell(const ArrowPlace &place) const {
    if (place.index < 0) return TableCell::of(place.otherwise);
    const uint8_t *value = value_at(source, place.index);
    switch (source.type) {
    case EVENLY_SOURCE_TEXT: {
        const char *text = load<const char *>(value);
        return text != nullptr ? TableCell::of(text_of(text)) : TableCell();
    }
    case EVENLY_SOURCE_FLOAT32:
        return TableCell::of(double{load<float>(value)});
    case EVENLY_SOURCE_INT64:
        return TableCell::of(load<int64_t>(value));
    case EVENLY_SOURCE_SECONDS:
        return TableCell::of(load<double>(value), TableCell::Type::time);
    default:
        return TableCell::of(load<double>(value));
    }
}

void TableField::read_floats(int64_t first_row, Span<double> values) const {
    // The processor does not foresee a walk down a column of a wide matrix.
    const int64_t ahead = first_row + 2 * values.size <= source.count ? values.size : 0;
    for (int64_t i = 0; i < values.size; ++i) {
        __builtin_prefetch(value_at(source, first_row + ahead + i));
        values[i] = float_at(first_row + i);
    }
}

evenly_matrix TableField::as_matrix(int64_t element) const {
    const int64_t type = is_single() ? EVENLY_FLOAT32 : EVENLY_FLOAT64;
    if (!from_arrow())
        return {is_plain_floats() ? source.values : nullptr, type, 0, 1, source.stride, 0};
    const int64_t size = arrow.values.size;
    if (chunk_ends.size != 1 || chunk_ends[0] == 0 || arrow.has_dictionary ||
        arrow.values.layout != Layout::real || size < 4)
        return {};
    const ArrowPlace first = locate(0);
    return {static_cast<const uint8_t *>(first.array->buffers[1]) + (first.index + element) * size,
            type,
            0,
            1,
            width() * size,
            0};
}

Status SourceFields::blame(Status status, const char *name, const Error &cause,
                           Error *error) const {
    if (status == EVENLY_OK) return status;
    if (name == nullptr)
        return fail(error, status, "the Arrow data of source %lld is malformed: %s", lld(number_),
                    cause.message);
    return fail(error, status, "the Arrow data of column %s is malformed: %s",
                Quoted(name).finish(), cause.message);
}

Status SourceFields::open(const evenly_source &source, int64_t number, Error *error) {
    source_ = source;
    number_ = number;
    const bool arrow = source.type == EVENLY_SOURCE_ARROW;
    const char *fault = nullptr;
    if (source.type < EVENLY_SOURCE_TEXT || source.type > EVENLY_SOURCE_ARROW)
        fault = "a type that is no EVENLY_SOURCE_ value";
    else if (source.kind < EVENLY_KIND_AUTO || source.kind > EVENLY_KIND_FEATURE)
        fault = "a kind that is no EVENLY_KIND_ value";
    else if (source.count < 0 || (source.count > 0 && source.values == nullptr))
        fault = "a negative count, or no values";
    else if (source.stride == INT64_MIN ||
             times(source.count, std::llabs(source.stride)) > PTRDIFF_MAX / 2)
        fault = "a stride that reaches past the address space";
    else if (arrow && (source.codes != nullptr || source.stride % alignof(ArrowArray) != 0))
        fault = "codes, or an unaligned stride, which Arrow's chunks cannot have";
    if (fault != nullptr)
        return fail(error, EVENLY_BAD_ARGUMENT, "source %lld has %s", lld(number), fault);
    rows_ = arrow ? 0 : source.codes != nullptr ? source.rows : source.count;
    Error cause{};
    if (arrow) EVENLY_TRY(blame(open_arrow(&cause), source.name, cause, error));
    return check_count(rows_, 0, EVENLY_MAX_ROWS, "the number of rows", error);
}

Status SourceFields::open_arrow(Error *error) {
    EVENLY_TRY(check_arrow_schema(static_cast<const ArrowSchema *>(source_.arrow_schema), error));
    const ArrowType type = ArrowType::parse(schema().format);
    is_record_ = type.layout == Layout::record;
    for (int64_t i = 0; i < source_.count && rows_ <= EVENLY_MAX_ROWS; ++i) {
        const ArrowArray &chunk = chunk_of(source_, i);
        EVENLY_TRY(check_arrow_array(&chunk, is_record_ ? type : ArrowType(), count(), error));
        rows_ += chunk.length;
    }
    return EVENLY_OK;
}

Status SourceFields::field(int64_t i, TableField &found, Error *error) const {
    found = {source_, source_.name, {}, {}};
    if (!found.from_arrow()) return EVENLY_OK;
    Error cause{};
    const Status status = arrow_field(i, found, &cause);
    return blame(status, found.name, cause, error);
}

Status SourceFields::arrow_field(int64_t i, TableField &found, Error *error) const {
    const ArrowSchema *own = is_record_ ? schema().children[i] : &schema();
    ArrowColumn &column = found.arrow;
    EVENLY_TRY(ArrowColumn::parse(own, column, error));
    if (is_record_) {
        column.child = i;
        found.name = own->name != nullptr ? own->name : "";
    } else if (found.name == nullptr && own->name != nullptr && own->name[0] != '\0') {
        found.name = own->name;
    }
    int64_t length = column.outer.layout == Layout::list ? 0 : column.width;
    for (int64_t chunk = 0; chunk < source_.count; ++chunk) {
        EVENLY_TRY(column.check(chunk_of(source_, chunk), error));
        if (length == 0) length = column.first_length(chunk_of(source_, chunk));
    }
    column.width = length;
    if (length == 0 || length > EVENLY_MAX_COLUMNS) column.values = {};
    return EVENLY_OK;
}

Span<const int64_t> SourceFields::layout_chunk_ends(Arena &arena) const {
    const Span<int64_t> ends =
        arena.take<int64_t>(source_.type == EVENLY_SOURCE_ARROW ? source_.count : 0);
    for (int64_t i = 0; arena.placing() && i < ends.size; ++i)
        ends[i] = (i > 0 ? ends[i - 1] : 0) + chunk_of(source_, i).length;
    return ends;
}

} // namespace evenly
