#include "failure.hpp"
#include "parquet/arrow_file.hpp"

#include <arrow/array.h>
#include <arrow/c/abi.h>
#include <arrow/c/bridge.h>
#include <arrow/io/memory.h>
#include <arrow/scalar.h>
#include <parquet/arrow/reader.h>
#include <parquet/exception.h>

namespace evenly::cli {
namespace {

// A column in Arrow's C data interface.
struct Exported {
    Exported() = default;
    Exported(const Exported &) = delete;
    Exported &operator=(const Exported &) = delete;
    ~Exported() {
        for (ArrowArray &chunk : chunks)
            if (chunk.release != nullptr) chunk.release(&chunk);
        if (schema.release != nullptr) schema.release(&schema);
    }

    ArrowSchema schema{};
    std::vector<ArrowArray> chunks;
};

bool same_type(const ArrowSchema *a, const ArrowSchema *b) {
    if (a == nullptr || b == nullptr) return a == b;
    return std::string_view(a->format) == b->format && same_type(a->dictionary, b->dictionary) &&
           std::equal(a->children, a->children + a->n_children, b->children,
                      b->children + b->n_children, same_type);
}

std::string spell(const arrow::Scalar &value) {
    if (!value.is_valid) return "";
    if (const auto *coded = dynamic_cast<const arrow::DictionaryScalar *>(&value)) {
        PARQUET_ASSIGN_OR_THROW(const auto level, coded->GetEncodedValue());
        return spell(*level);
    }
    const auto *list = dynamic_cast<const arrow::BaseListScalar *>(&value);
    if (list == nullptr) return value.ToString();
    std::string text = "[";
    for (int64_t i = 0; i < list->value->length(); ++i) {
        PARQUET_ASSIGN_OR_THROW(const auto item, list->value->GetScalar(i));
        text += concat(i > 0 ? ", " : "", spell(*item));
    }
    return text + "]";
}

} // namespace

template <class Work> auto ArrowFile::guarded(Work work) const {
    try {
        return work();
    } catch (const Failure &) {
        throw;
    } catch (const std::exception &fault) {
        const std::string_view cause = fault.what();
        throw Failure(concat(name_, " is damaged, cut short, or no Parquet file that Arrow reads (",
                             cause.substr(0, cause.find('\n')), "); copy or export it again"));
    }
}

ArrowFile::ArrowFile(std::string name, SharedBytes bytes)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
    guarded([this] {
        parquet::ReaderProperties checked;
        checked.set_page_checksum_verification(true);
        parquet::ArrowReaderProperties on_this_thread(false);
        on_this_thread.set_pre_buffer(false);
        parquet::arrow::FileReaderBuilder builder;
        const auto buffer = std::make_shared<arrow::Buffer>(bytes_.bytes);
        PARQUET_THROW_NOT_OK(
            builder.Open(std::make_shared<arrow::io::BufferReader>(buffer), checked));
        PARQUET_ASSIGN_OR_THROW(reader_, builder.properties(on_this_thread)->Build());
        PARQUET_THROW_NOT_OK(reader_->GetSchema(&schema_));
        const auto metadata = reader_->parquet_reader()->metadata();
        for (int group = 0; group < metadata->num_row_groups(); ++group) {
            const int64_t count = metadata->RowGroup(group)->num_rows();
            if (count < 0 || count > EVENLY_MAX_ROWS - rows())
                throw parquet::ParquetException("a row group has an impossible number of rows");
            starts_.push_back(rows() + count);
        }
        if (rows() != metadata->num_rows())
            throw parquet::ParquetException("its row groups do not add up to its rows");
    });
    held_.resize(schema_->num_fields());
}

ArrowFile::~ArrowFile() = default;

std::shared_ptr<arrow::ChunkedArray> ArrowFile::rest_of_group(size_t column, int64_t row) {
    const int number = std::upper_bound(starts_.begin(), starts_.end(), row) - starts_.begin() - 1;
    Group &group = held_[column];
    if (group.number != number)
        guarded([&] {
            group = {};
            PARQUET_THROW_NOT_OK(reader_->RowGroup(number)->Column(column)->Read(&group.values));
            PARQUET_THROW_NOT_OK(group.values->ValidateFull());
            if (group.values->length() != starts_[number + 1] - starts_[number])
                throw parquet::ParquetException("a column is not as long as its row group");
            group.number = number;
        });
    return group.values->Slice(row - starts_[number]);
}

Column ArrowFile::read(size_t column, int64_t first_row, int64_t count) {
    return guarded([&] {
        const auto exported = std::make_shared<Exported>();
        const auto &field = schema_->field(column);
        PARQUET_THROW_NOT_OK(arrow::ExportField(*field, &exported->schema));
        for (int64_t done = 0; done < count;) {
            const auto part = rest_of_group(column, first_row + done)->Slice(0, count - done);
            if (!part->type()->Equals(field->type()))
                throw parquet::ParquetException("a column is not of the type that its schema says");
            for (const auto &chunk : part->chunks())
                PARQUET_THROW_NOT_OK(arrow::ExportArray(*chunk, &exported->chunks.emplace_back()));
            done += part->length();
        }
        Column made = Column::arrow(exported->schema, exported->chunks.data(),
                                    exported->chunks.size(), exported);
        made.name = field->name();
        return made;
    });
}

Names ArrowFile::spell_row(int64_t row) {
    return guarded([&] {
        Names cells;
        for (size_t column = 0; column < held_.size(); ++column) {
            PARQUET_ASSIGN_OR_THROW(const auto value, rest_of_group(column, row)->GetScalar(0));
            cells.push_back(spell(*value));
        }
        return cells;
    });
}

void require_parquet(const std::string &) {}

std::shared_ptr<ParquetFile> open_parquet(Input &input) {
    return std::make_shared<ArrowFile>(input.name(), input.whole());
}

std::optional<Column> join_arrow_columns(const std::vector<Column> &parts) {
    struct Joined {
        std::vector<Column> parts;
        std::vector<ArrowArray> chunks; // borrowed from those
    };
    const auto joined = std::make_shared<Joined>(Joined{parts, {}});
    const auto *schema = static_cast<const ArrowSchema *>(parts[0].source().arrow_schema);
    for (const Column &part : parts) {
        const evenly_source source = part.source();
        if (source.type != EVENLY_SOURCE_ARROW ||
            !same_type(schema, static_cast<const ArrowSchema *>(source.arrow_schema)))
            return {};
        const auto *chunks = static_cast<const ArrowArray *>(source.values);
        joined->chunks.insert(joined->chunks.end(), chunks, chunks + source.count);
    }
    return Column::arrow(*schema, joined->chunks.data(), joined->chunks.size(), joined);
}

} // namespace evenly::cli
