// Where a table's memory goes: its fields, its columns and their names, and its markers.
#include "table/table.hpp"

namespace evenly {
namespace {

constexpr int64_t most_known_values = 4096;
constexpr int64_t rows_for_a_known_value = 8;

// "name[12]" for a place in a list.
const char *copy_name(Arena &arena, const char *name, int64_t element = -1) {
    const size_t size = std::strlen(name) + (element >= 0 ? 8 : 1);
    const Span<char> copy = arena.take<char>(static_cast<int64_t>(size));
    if (arena.placing())
        std::snprintf(copy.data, size, element >= 0 ? "%s[%lld]" : "%s", name, lld(element));
    return copy.data;
}

class TableLayout {
  public:
    explicit TableLayout(const TableRequest &request) : request_(request) {}

    // Checks the sources, and counts what they hold.
    Status inspect(Error *error) {
        int64_t named = 0;
        for (int64_t i = 0; i < request_.sources.size; ++i) {
            SourceFields source;
            EVENLY_TRY(source.open(request_.sources[i], i, error));
            if (i > 0 && source.rows() != rows_)
                return fail(error, EVENLY_BAD_DATA,
                            "column %s has %lld rows, but the first has %lld; give all columns "
                            "the same length",
                            Quoted(request_.sources[i].name != nullptr
                                       ? request_.sources[i].name
                                       : spell_number(columns_).data())
                                .finish(),
                            lld(source.rows()), lld(rows_));
            rows_ = source.rows();
            for (int64_t k = 0; k < source.count(); ++k, ++fields_) {
                TableField field;
                EVENLY_TRY(source.field(k, field, error));
                columns_ += field.width();
                if (field.name != nullptr)
                    name_bytes_ +=
                        field.width() * (text_of(field.name).size + (field.is_list() ? 8 : 1));
                named += field.name != nullptr ? 1 : 0;
            }
        }
        named_ = named > 0;
        if (named_ && named < fields_)
            return fail(error, EVENLY_BAD_ARGUMENT, "give every source a name, or none");
        if (columns_ == 0) return fail(error, EVENLY_BAD_DATA, "the table has no columns");
        return check_count(columns_, 1, INT32_MAX, "the number of columns", error);
    }

    void operator()(Arena &arena) {
        SourceTable counted;
        placed = arena.put(counted);
        SourceTable &table = arena.placing() ? *placed : counted;
        table.rows = rows_;
        table.owner = copy_name(arena, request_.owner != nullptr ? request_.owner : "the table");
        layout_columns(arena, table);
        layout_markers(arena, table);
        table.places = arena.take<int32_t>(columns_);
        table.traits = arena.take<uint8_t>(columns_);
        table.levels = arena.take<int32_t>(columns_);
        table.feature_names = arena.take<const char *>(named_ ? columns_ : 0);
        table.name_text = arena.take<char>(name_bytes_);
        table.left_out = arena.take<uint8_t>(columns_);
        table.seen = LevelMap::layout(arena, std::min<int64_t>(rows_, EVENLY_MAX_LEVELS + 1));

        const Likeness &like = request_.like;
        const Span<const char *> names = arena.take<const char *>(like.named ? like.count : 0);
        for (int32_t i = 0; arena.placing() && i < names.size; ++i)
            names[i] = like.name(like.owner, i);
        wanted = {sizeof wanted, like.count, like.named ? names.data : nullptr, nullptr,
                  like.title};
        evenly_columns most = wanted;
        most.count = static_cast<int32_t>(std::max<int64_t>(columns_, like.count));
        Arena matching;
        ColumnMatcher(most, most)(matching);
        table.matching = arena.take<uint8_t>(matching.needed());
    }

    SourceTable *placed = nullptr;
    evenly_columns wanted{};

  private:
    void layout_columns(Arena &arena, SourceTable &table) const {
        table.columns = arena.take<TableColumn>(columns_);
        table.column_names = arena.take<const char *>(named_ ? columns_ : 0);
        int64_t next = 0;
        for (int64_t i = 0; i < request_.sources.size; ++i) {
            SourceFields source;
            static_cast<void>(source.open(request_.sources[i], i, nullptr)); // inspected
            const Span<const int64_t> chunk_ends = source.layout_chunk_ends(arena);
            for (int64_t k = 0; k < source.count(); ++k) {
                TableField field;
                static_cast<void>(source.field(k, field, nullptr));
                const char *given = field.name;
                field.chunk_ends = chunk_ends;
                if (named_) field.name = copy_name(arena, given);
                const TableField *kept = arena.put(field);
                const Span<KnownValue> known = layout_known_values(arena, field.source);
                for (int64_t element = 0; element < field.width(); ++element, ++next) {
                    const char *name =
                        named_ && field.is_list() ? copy_name(arena, given, element) : field.name;
                    if (!arena.placing()) continue;
                    auto *column = new (&table.columns[next]) TableColumn;
                    column->field = kept;
                    column->element = element;
                    column->known_values = known;
                    column->kind = field.source.kind;
                    if (named_) table.column_names[next] = name;
                }
            }
        }
    }

    Span<KnownValue> layout_known_values(Arena &arena, const evenly_source &source) const {
        const int64_t most = std::min(most_known_values, rows_ / rows_for_a_known_value);
        const Span<KnownValue> known = arena.take<KnownValue>(
            source.codes != nullptr && source.count <= most ? source.count : 0);
        for (int64_t i = 0; arena.placing() && i < known.size; ++i) new (&known[i]) KnownValue;
        return known;
    }

    void layout_markers(Arena &arena, SourceTable &table) const {
        const Span<const char> inherited = request_.like.schema.markers;
        int64_t size = inherited.size;
        for (const char *marker : request_.missing_values) size += text_of(marker).size + 1;
        const Span<char> markers = arena.take<char>(size);
        const Span<double> numbers = arena.take<double>(size / 2); // each has a digit and a NUL
        if (!arena.placing()) return;
        char *end = std::copy(inherited.begin(), inherited.end(), markers.data);
        for (const char *marker : request_.missing_values)
            end = std::copy_n(marker, std::strlen(marker) + 1, end);
        table.schema.markers = markers;
        table.reader = CellReader(markers, numbers);
    }

    const TableRequest &request_;
    int64_t rows_ = 0;
    int64_t fields_ = 0;
    int64_t columns_ = 0;
    int64_t name_bytes_ = 0;
    bool named_ = false;
};

} // namespace

Status table_size(const TableRequest &request, size_t &size, Error *error) {
    TableLayout layout(request);
    EVENLY_TRY(layout.inspect(error));
    return measure(layout, size, error);
}

Status start_table(const TableRequest &request, Span<uint8_t> memory, SourceTable *&table,
                   Error *error) {
    TableLayout layout(request);
    EVENLY_TRY(layout.inspect(error));
    EVENLY_TRY(place(layout, memory.data, memory.size, "the table's memory", error));
    EVENLY_TRY(assign_roles(*layout.placed, request, layout.wanted, error));
    table = layout.placed;
    table->tag = SourceTable::valid_tag;
    return EVENLY_OK;
}

} // namespace evenly
