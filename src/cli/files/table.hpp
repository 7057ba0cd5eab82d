// A file of rows and columns, whatever its format.
#pragma once

#include "files/cells.hpp"
#include "files/dialect.hpp"
#include "files/lines.hpp"
#include "parquet/parquet.hpp"

namespace evenly::cli {

using Columns = std::vector<size_t>; // places in a file, from 0

constexpr size_t unmatched = SIZE_MAX;

// For each of `wanted`, its place in `offered` or `unmatched`: by exact name, or else in any letter
// case. Columns that share a name pair off in order.
Columns pair_names(const Names &wanted, const Names &offered);

// The cells at these places, with an empty one for `unmatched`.
Names rearranged(Names cells, const Columns &places);

enum class Format { text, array, parquet };

// What is known before the rows are read.
struct Heading {
    std::string file;
    Format format = Format::text;
    size_t width = 0;
    Names names;        // empty without a header
    Names text_samples; // for each column: one of its cells if it mostly holds text, else empty

    // The name, or the number where there is none. Either serves in --columns.
    std::string title(size_t column) const;
};

struct ChosenColumn {
    size_t place;
    bool is_spelled = false; // it is known to be no measurement, so its cells keep their spelling
};

struct ColumnChoice {
    std::vector<ChosenColumn> columns;
    std::optional<size_t> text; // of labels
    bool refuses_nan = false;   // in an array
};

// A row for a file that has types.
struct RowValues {
    Names cells; // without quotes, and with decimal points
    ParquetRow original = {};
};

class TableReader {
  public:
    virtual ~TableReader() = default;

    Heading heading;
    Names warnings; // about what was skipped or assumed; reading adds more

    // Reads every row, and fails if there is none.
    Cells read(const ColumnChoice &selection);
    virtual Cells read_all(const ColumnChoice &selection);

    // Or, for a live table, a batch at a time. This loads up to `limit` more rows, and fewer if a
    // pipe has no more yet, and returns how many: 0 at the end.
    virtual int64_t load(int64_t limit) = 0;
    // Some of the loaded rows. After a BadRow, the others may still be asked for.
    virtual Cells cells_of(const ColumnChoice &selection, int64_t first, int64_t count) = 0;
    // The header, if any, and a loaded row, as they were written.
    virtual Line header_line() const = 0;
    virtual Line row_line(int64_t row) const = 0;
    virtual RowValues row_values(int64_t row) const = 0;

  protected:
    // For a file that has no lines, and still without the columns.
    Cells unlined_cells(int64_t first_row, int64_t count) const;
};

// The content decides the format. A `live` table gives its rows as they arrive.
std::unique_ptr<TableReader> open_table(Input input, const TextFormat &format, bool live = false);

std::unique_ptr<TableReader> open_npy_table(Input input);
std::unique_ptr<TableReader> open_parquet_table(Input input);
std::unique_ptr<TableReader> open_text_table(Input input, const TextFormat &format, bool live);

} // namespace evenly::cli
