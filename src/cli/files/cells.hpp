// What is read from a table's file: columns as the library takes them, and where their rows stand.
#pragma once

#include "text.hpp"

#include <evenly/evenly.hpp>

#include <unordered_map>

namespace evenly::cli {

// A column of text, with each spelling held once.
struct TextColumn {
    std::string file;
    std::string_view unit = "line"; // or "row"
    Names spellings;
    std::vector<int64_t> first_places; // the line or row where each spelling first stands
    std::vector<int32_t> codes;        // for each row, its place in `spellings`

    std::optional<int32_t> find(std::string_view cell) const;
    int32_t code_of(std::string_view cell, int64_t place);
    void add(std::string_view cell, int64_t place);
    void append(const TextColumn &below); // which is of one file
    std::string where(size_t spelling) const;
    Column into_column() &&;

  private:
    struct Origin {
        size_t first_spelling;
        std::string file;
        std::string_view unit;
    };

    std::unordered_map<std::string, int32_t> known_;
    std::vector<Origin> origins_; // of what was appended
};

// The file, and the row and line in it, of each row that was read.
class RowOrigins {
  public:
    // In rising order of `row`. Rows that are not added follow on from the one before. `line` is 0
    // in a file that has none.
    void add(int64_t row, const std::string &file, int64_t row_in_file, int64_t line = 0);
    void append(const RowOrigins &below, int64_t first_row);
    bool empty() const { return runs_.empty(); }
    // As in "a.csv, line 5 (row 3)" or "a.npy: row 3".
    std::string where(int64_t row) const;
    // The message of an error at this row, with the place in it.
    std::string place(const Error &error, int64_t row) const;

  private:
    struct Run {
        int64_t row;
        size_t file;
        int64_t row_in_file;
        int64_t line;
    };

    Run at(int64_t row) const;

    Names files_;
    std::vector<Run> runs_;
};

struct Cells {
    int64_t rows = 0;
    std::vector<Column> columns;
    TextColumn text;
    RowOrigins origins;
};

// Each column of the matrix, where it lies.
std::vector<Column> columns_of(const Matrix &rows);
// The same value in every row, in no memory.
Column constant_column(int64_t rows);
// One of `columns_of`, as a matrix again. None for any other type.
std::optional<Matrix> as_floats(const Column &column);
// Adds the library's spelling of each cell, and "" for a gap. `first_row` is for `first_places`.
void spell_cells(const Column &column, int64_t rows, int64_t first_row, TextColumn &text);

} // namespace evenly::cli
