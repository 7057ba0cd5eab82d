// Which records of a text table are its rows.
#pragma once

#include "files/layout.hpp"

#include <deque>

namespace evenly::cli {

// Blank lines are no rows. A line of delimiters alone is a row of missing cells, as it is for
// pandas, unless only such lines follow it: a spreadsheet pads its tables with those.
class RowReader {
  public:
    RowReader(Input input, char delimiter, const Layout &layout, bool recovers)
        : reader_(std::move(input), delimiter, recovers), width_(layout.width),
          first_line_(layout.first_line) {}

    // False at the end, or if a pipe has no row yet and `may_wait` is false.
    bool next(Record &row, bool may_wait);
    bool ended() const { return ended_; }
    // As in a RecordReader.
    bool is_caught_up() const { return !has_filled_ && reader_.is_caught_up(); }
    int64_t pass_line() { return reader_.pass_line(); }

  private:
    // Like records on consecutive lines, held once, since there may be a million.
    struct Run {
        Record first;
        int64_t count;
    };

    void hold(const Record &empty);

    RecordReader reader_;
    size_t width_;
    int64_t first_line_;
    std::deque<Run> empty_;
    Record filled_; // the next that is not empty, if `has_filled_`
    bool has_filled_ = false;
    bool ended_ = false;
};

} // namespace evenly::cli
