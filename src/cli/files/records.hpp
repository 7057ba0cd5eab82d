// Reading delimited text as records of cells.
#pragma once

#include "files/input.hpp"
#include "files/splitter.hpp"

#include <cstdint>
#include <vector>

namespace evenly::cli {

constexpr size_t max_record_bytes = size_t{16} << 20;

// One row of a file. It takes several lines where a quoted cell holds a line break.
class Record {
  public:
    int64_t line = 0;          // where it starts, from 1
    std::string written;       // its bytes, without the line end
    std::string_view line_end; // for a last line that has none, that of the line above
    bool is_ended = true;      // false for such a line
    std::string fault;         // why it could not be split; it then has no cells

    size_t size() const { return cells_.places.size(); }
    // Without its quotes and surrounding spaces. Cells past the last are empty.
    std::string_view operator[](size_t column) const { return trim_cell(verbatim(column)); }
    // With any spaces that stood inside its quotes.
    std::string_view verbatim(size_t column) const {
        if (column >= size()) return {};
        return {cells_.text.data() + cells_.places[column].start, cells_.places[column].size};
    }
    // The number of cells up to the last that is not empty.
    size_t filled_size() const;
    Names cells() const;
    Names verbatim_cells() const;

    void clear();
    void add(std::string_view cell);

  private:
    friend class RecordReader;

    RowCells cells_;
};

class RecordReader {
  public:
    // With a space as the delimiter, a run of spaces counts as one. If it `recovers`, a line that
    // cannot be split gives a record with a fault, and reading goes on at the next line.
    RecordReader(Input input, char delimiter, bool recovers = false);

    // Reads no further than the record's end, and skips lines with nothing on them. False at the
    // end of the input.
    bool next(Record &record);
    // Whether `next` may have to wait for a pipe.
    bool idle();
    // Whether it has read nothing past its last record.
    bool is_caught_up() const { return input_.buffered().empty(); }
    // Counts a line that was then taken from its source by another, and gives its number.
    int64_t pass_line() {
        after_return_ = false;
        return line_++;
    }

  private:
    bool split(Record &record);
    void skip_first_line(Record &record);
    std::string_view next_piece();
    bool read_line(Record &record);
    [[noreturn]] void fail(const Record &record, std::string_view problem) const;

    Input input_;
    char delimiter_;
    bool recovers_;
    int64_t line_ = 1;
    std::string_view line_end_ = "\n"; // the last that was read
    bool after_return_ = false;        // a line feed now belongs to the line before
};

// The cells of one line with commas between them, such as the value of --columns.
Names split_list(std::string_view text);

} // namespace evenly::cli
