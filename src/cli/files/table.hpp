// A file of rows and columns, whatever its format.
#pragma once

#include "files/cells.hpp"
#include "files/dialect.hpp"
#include "files/lines.hpp"
#include "parquet/parquet.hpp"

namespace evenly::cli {

using Columns = std::vector<size_t>; // places in a file, from 0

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
    bool waits = false;         // for all the rows asked for, if a live pipe has text or gaps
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

    // Reads every row. Call it, or `read_some`, with one selection only.
    Cells read(const ColumnChoice &selection);
    // Up to `limit` more rows, and fewer if a live pipe has no more yet. None at the end.
    virtual Cells read_some(const ColumnChoice &selection, int64_t limit) = 0;
    // The header, if any, and for a live table a row of the last `read_some`, as they were written.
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
