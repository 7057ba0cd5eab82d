// Splitting delimited text into records of cells, with libcsv.
#pragma once

#include "files/input.hpp"
#include "text.hpp"

#include <csv.h>

#include <cstdint>
#include <vector>

namespace evenly::cli {

constexpr size_t max_record_bytes = size_t{16} << 20;
constexpr size_t max_record_cells = size_t{1} << 17;
// No text holds this byte, so with it as the delimiter each line is one cell.
constexpr char no_delimiter = '\0';

// One row of a file. It takes several lines where a quoted cell holds a line break.
class Record {
  public:
    int64_t line = 0;          // where it starts, from 1
    std::string written;       // its bytes, without the line end
    std::string_view line_end; // for a last line that has none, that of the line above
    bool is_ended = true;      // false for such a line
    std::string fault;         // why it could not be split; it then has no cells

    size_t size() const { return ends_.size(); }
    // Without its quotes and surrounding spaces. Cells past the last are empty.
    std::string_view operator[](size_t column) const;
    // With any spaces that stood inside its quotes.
    std::string_view verbatim(size_t column) const;
    // The number of cells up to the last that is not empty.
    size_t filled_size() const;
    Names cells() const;
    Names verbatim_cells() const;

    void clear();
    void add(std::string_view cell);

  private:
    std::string text_;
    std::vector<uint32_t> ends_;
};

class RecordReader {
  public:
    // With a space as the delimiter, a run of spaces counts as one. If it `recovers`, a line that
    // cannot be split gives a record with a fault, and reading goes on at the next line.
    RecordReader(Input input, char delimiter, bool recovers = false);
    RecordReader(const RecordReader &) = delete;
    RecordReader &operator=(const RecordReader &) = delete;
    ~RecordReader();

    // Reads no further than the record's end, and skips lines with nothing on them. False at the
    // end of the input.
    bool next(Record &record);
    // Whether `next` may have to wait for a pipe.
    bool idle();

  private:
    void start_parser();
    bool split(Record &record);
    void skip_first_line(Record &record);
    std::string_view next_piece();
    bool feed_line();
    bool finish();
    [[noreturn]] void fail(std::string_view problem) const;
    static void on_cell(void *text, size_t size, void *reader);
    static void on_record(int terminator, void *reader);

    Input input_;
    char delimiter_;
    bool recovers_;
    csv_parser parser_{};
    Record *record_ = nullptr; // the one that `next` is filling
    bool complete_ = false;
    int64_t line_ = 1;
    std::string_view line_end_ = "\n"; // the last that was read
    bool after_return_ = false;        // a line feed now belongs to the line before
};

// The cells of `Record::written`, with their quotes and spaces.
Names split_as_written(std::string_view text, char delimiter);

// The cells of one line with commas between them, such as the value of --columns.
Names split_list(std::string_view text);

} // namespace evenly::cli
