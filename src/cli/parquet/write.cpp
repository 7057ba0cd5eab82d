#include "failure.hpp"
#include "parquet/arrow_file.hpp"

#include <arrow/array/builder_binary.h>
#include <arrow/array/builder_primitive.h>
#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/io/memory.h>
#include <arrow/table.h>
#include <parquet/arrow/writer.h>

#include <numeric>

namespace evenly::cli {
namespace {

using Array = std::shared_ptr<arrow::Array>;
using Chunks = std::shared_ptr<arrow::ChunkedArray>;

void check(const arrow::Status &status) {
    if (!status.ok()) throw Failure(concat("cannot write Parquet: ", status.message()));
}

template <class T> T checked(arrow::Result<T> result) {
    check(result.status());
    return std::move(result).ValueUnsafe();
}

template <class Builder, class Values> Array build(const Values &values, const uint8_t *present) {
    Builder builder;
    for (size_t i = 0; i < values.size(); ++i)
        check(present == nullptr || present[i] != 0 ? builder.Append(values[i])
                                                    : builder.AppendNull());
    return checked(builder.Finish());
}

Array array_of(const PlainColumn &column) {
    const uint8_t *present = column.present.empty() ? nullptr : column.present.data();
    if (const auto *integers = std::get_if<std::vector<int64_t>>(&column.values))
        return build<arrow::Int64Builder>(*integers, present);
    if (const auto *reals = std::get_if<std::vector<double>>(&column.values))
        return build<arrow::DoubleBuilder>(*reals, present);
    Array text = build<arrow::StringBuilder>(std::get<Names>(column.values), present);
    // No reader would open a file whose strings are not UTF-8.
    return text->ValidateFull().ok() ? text : checked(text->View(arrow::binary()));
}

Chunks take(const Chunks &values, const std::vector<int64_t> &places) {
    return checked(arrow::compute::Take(values, build<arrow::Int64Builder>(places, nullptr)))
        .chunked_array();
}

std::string bytes_of(const arrow::Table &table) {
    const auto sink = checked(arrow::io::BufferOutputStream::Create());
    parquet::WriterProperties::Builder format;
    format.enable_page_checksum();
    if (arrow::util::Codec::IsAvailable(arrow::Compression::SNAPPY))
        format.compression(arrow::Compression::SNAPPY);
    check(parquet::arrow::WriteTable(
        table, arrow::default_memory_pool(), sink, parquet::DEFAULT_MAX_ROW_GROUP_LENGTH,
        format.build(), parquet::ArrowWriterProperties::Builder().store_schema()->build()));
    return checked(sink->Finish())->ToString();
}

ArrowFile &file_of(const ParquetRow &row) { return static_cast<ArrowFile &>(*row.file); }

// The place in `file` of a column of `first`, or -1 if it has none of that name and type.
int find_field(const ArrowFile &file, const ArrowFile &first, int column) {
    const auto &field = first.schema()->field(column);
    const int place = &file == &first ? column : file.schema()->GetFieldIndex(field->name());
    return place >= 0 && file.schema()->field(place)->type()->Equals(field->type()) ? place : -1;
}

// One column of rows that are sorted by file and row, so that each row group is read once. Null if
// some file lacks it.
Chunks gather(const std::vector<ParquetRow> &sorted, const ArrowFile &first, int column) {
    arrow::ArrayVector pieces;
    for (size_t next = 0; next < sorted.size();) {
        const ParquetRow &start = sorted[next];
        const int place = find_field(file_of(start), first, column);
        if (place < 0) return nullptr;
        const Chunks rest = file_of(start).rest_of_group(place, start.row);
        std::vector<int64_t> offsets;
        for (; next < sorted.size() && sorted[next].file == start.file &&
               sorted[next].row - start.row < rest->length();
             ++next)
            offsets.push_back(sorted[next].row - start.row);
        const Chunks taken = take(rest, offsets);
        pieces.insert(pieces.end(), taken->chunks().begin(), taken->chunks().end());
    }
    return checked(arrow::ChunkedArray::Make(pieces));
}

} // namespace

std::optional<std::string> parquet_of_rows(const std::vector<ParquetRow> &rows,
                                           const Names &names) {
    const auto is_other = [](const ParquetRow &row) { return !row.file; };
    if (rows.empty() || std::any_of(rows.begin(), rows.end(), is_other)) return {};
    std::vector<size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](size_t a, size_t b) {
        return std::tie(rows[a].file, rows[a].row) < std::tie(rows[b].file, rows[b].row);
    });
    std::vector<ParquetRow> sorted;
    std::vector<int64_t> places(rows.size());
    for (const size_t i : order) {
        places[i] = sorted.size();
        sorted.push_back(rows[i]);
    }
    const ArrowFile &first = file_of(rows[0]);
    arrow::FieldVector fields;
    std::vector<Chunks> columns;
    const bool in_order = first.names() == names; // which may then recur
    for (int i = 0; i < first.schema()->num_fields(); ++i) {
        const int column = in_order ? i : first.schema()->GetFieldIndex(names[i]);
        const Chunks gathered = column >= 0 ? gather(sorted, first, column) : nullptr;
        if (!gathered) return {};
        columns.push_back(take(gathered, places));
        const auto &field = first.schema()->field(column);
        fields.push_back(field->WithNullable(field->nullable() || gathered->null_count() > 0));
    }
    return bytes_of(
        *arrow::Table::Make(arrow::schema(fields, first.schema()->metadata()), columns));
}

std::string parquet_of_columns(const std::vector<PlainColumn> &columns) {
    arrow::FieldVector fields;
    std::vector<Array> arrays;
    for (const PlainColumn &column : columns) {
        arrays.push_back(array_of(column));
        fields.push_back(arrow::field(column.name, arrays.back()->type()));
    }
    return bytes_of(*arrow::Table::Make(arrow::schema(fields), arrays));
}

} // namespace evenly::cli
