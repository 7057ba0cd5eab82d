// A text table's lines in order, with its plain rows converted beforehand on several threads.
#pragma once

#include "files/helpers.hpp"
#include "files/plain_rows.hpp"

namespace evenly::cli {

// As a Source it gives one line at a time, so that the lines after it can be taken as plain rows.
// Only the calling thread reads the input, and a failure to read comes after the lines before it.
class ReadAhead final : public Source {
  public:
    ReadAhead(Input input, PlainRows rows, int32_t threads);

    // Takes the next line if it is a plain row. It lies in `piece()` until another is taken.
    const Piece::Line *take_plain_row() {
        return has_line() && piece().lines[next_line_].is_plain ? &piece().lines[next_line_++]
                                                                : nullptr;
    }
    const Piece &piece() const { return current_->piece; }

    bool append_to(std::string &buffer) override;
    bool ready() override { return true; } // it serves only a reader that may wait

  private:
    struct Slot {
        Piece piece;
        std::future<void> converted;
    };

    bool has_line() { return next_line_ < piece().lines.size() || next_piece(); }
    bool has_room() const {
        return read_ - taken_ < ring_.size() && bytes_ahead_ < max_record_bytes;
    }
    bool next_piece();
    bool read_piece(bool waits);

    Input input_;
    PlainRows rows_;
    std::vector<Slot> ring_;
    Slot *current_;
    size_t read_ = 0, taken_ = 0; // pieces
    size_t bytes_ahead_ = 0;      // in the pieces between those two
    size_t next_line_ = 0;
    size_t searched_ = 0; // so much of the input's buffer has no line break
    std::exception_ptr failure_;
    Helpers helpers_; // last, so that they stop before their pieces go
};

} // namespace evenly::cli
