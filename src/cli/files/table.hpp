// A file of rows and columns, whatever its format.
#pragma once

#include "files/dialect.hpp"
#include "files/lines.hpp"

#include <evenly/evenly.hpp>

#include <unordered_map>

namespace evenly::cli {

using Columns = std::vector<size_t>; // places in a file, from 0

// What is known before the rows are read.
struct Heading {
    std::string file;
    bool is_array = false; // a .npy file, whose rows have numbers but no lines
    size_t width = 0;
    Names names;        // empty without a header
    Names text_samples; // for each column: one of its cells if it mostly holds text, else empty

    // The name, or the number where there is none. Either serves in --columns.
    std::string title(size_t column) const;
};

// A column of labels, with each spelling held once.
struct TextColumn {
    std::string file;
    std::string_view unit = "line"; // or "row"
    Names spellings;
    std::vector<int64_t> first_places; // the line or row where each spelling first stands
    std::vector<int32_t> codes;        // for each row, its place in `spellings`

    void add(std::string_view cell, int64_t place);
    void append(const TextColumn &below); // which is of one file
    std::string where(size_t spelling) const;

  private:
    struct Origin {
        size_t first_spelling;
        std::string file;
        std::string_view unit;
    };

    int32_t code_of(std::string_view cell, int64_t place);

    std::unordered_map<std::string, int32_t> known_;
    std::vector<Origin> origins_; // of what was appended
};

struct ColumnChoice {
    Columns numbers;
    std::optional<size_t> text;
};

struct Cells {
    Matrix numbers;
    TextColumn text;
};

// Where one file's rows start, in a table of several.
struct FileStart {
    std::string file;
    int64_t row = 0;
};

class Table {
  public:
    virtual ~Table() = default;

    Heading heading;
    Names warnings;                // about what was skipped or assumed; reading adds more
    std::vector<FileStart> starts; // of the files read so far; empty for a table of one

    // Reads every row. Call it, or `read_some`, with one selection only.
    Cells read(const ColumnChoice &selection);
    // Up to `limit` more rows, and fewer if a live pipe has no more yet. None at the end.
    virtual Cells read_some(const ColumnChoice &selection, int64_t limit) = 0;
    // The header, if any, and for a live table a row of the last `read_some`, as they were written.
    virtual Line header_line() const = 0;
    virtual Line row_line(int64_t row) const = 0;
};

// The content decides the format. A `live` table gives its rows as they arrive.
std::unique_ptr<Table> open_table(Input input, const TextFormat &format, bool live = false);

std::unique_ptr<Table> open_npy_table(Input input);
std::unique_ptr<Table> open_text_table(Input input, const TextFormat &format, bool live);

} // namespace evenly::cli
