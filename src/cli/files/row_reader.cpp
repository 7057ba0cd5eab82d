#include "files/row_reader.hpp"

namespace evenly::cli {

void RowReader::hold(const Record &empty) {
    Run *last = empty_.empty() ? nullptr : &empty_.back();
    if (last != nullptr && last->first.line + last->count == empty.line &&
        last->first.written == empty.written && last->first.line_end == empty.line_end)
        ++last->count;
    else
        empty_.push_back({empty, 1});
}

bool RowReader::next(Record &row, bool may_wait) {
    while (!has_filled_) {
        if (ended_ || (!may_wait && reader_.idle())) return false;
        ended_ = !reader_.next(filled_);
        if (ended_ || filled_.line < first_line_) continue;
        // In a single column, "" is how pandas writes a missing value.
        has_filled_ = filled_.filled_size() > 0 || (width_ == 1 && filled_.size() == 1) ||
                      !filled_.fault.empty();
        if (!has_filled_ && filled_.size() > 1) hold(filled_);
    }
    if (empty_.empty()) {
        std::swap(row, filled_);
        has_filled_ = false;
        return true;
    }
    Run &run = empty_.front();
    row = run.first;
    ++run.first.line;
    if (--run.count == 0) empty_.pop_front();
    return true;
}

} // namespace evenly::cli
