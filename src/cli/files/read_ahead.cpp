#include "files/read_ahead.hpp"

namespace evenly::cli {
namespace {

// More would only wait for the one that reads the input and gathers the rows.
constexpr int32_t most_threads = 8;
constexpr size_t pieces_for_a_helper = 16;

size_t helpers_among(int32_t threads) { return std::min(threads, most_threads) - 1; }

} // namespace

ReadAhead::ReadAhead(Input input, PlainRows rows, int32_t threads)
    : input_(std::move(input)), rows_(std::move(rows)),
      ring_(1 + pieces_for_a_helper * helpers_among(threads)), current_(ring_.data()),
      helpers_(helpers_among(threads)) {}

bool ReadAhead::append_to(std::string &buffer) {
    if (!has_line()) return false;
    buffer += piece().lines[next_line_++].text;
    return true;
}

bool ReadAhead::next_piece() {
    try {
        while (!failure_ && has_room() && read_piece(read_ == taken_)) continue;
    } catch (const std::exception &) {
        failure_ = std::current_exception();
    }
    if (read_ == taken_ && failure_) std::rethrow_exception(failure_);
    if (read_ == taken_) return false;
    current_ = &ring_[taken_++ % ring_.size()];
    bytes_ahead_ -= piece().text.size();
    helpers_.finish(current_->converted);
    next_line_ = 0;
    return true;
}

// The whole lines that have come, or else what there is of the last or of an overlong one.
bool ReadAhead::read_piece(bool waits) {
    std::string_view text = input_.buffered();
    for (; text.substr(searched_).find_last_of("\r\n") == std::string_view::npos;
         text = input_.buffered()) {
        searched_ = text.size();
        if (input_.ended() || text.size() > max_record_bytes) break;
        if (!waits && !input_.ready()) return false;
        input_.fill();
    }
    if (text.empty()) return false;
    Slot &slot = ring_[read_ % ring_.size()];
    input_.take(std::min(text.find_last_of("\r\n"), text.size() - 1) + 1, slot.piece.text);
    searched_ = 0;
    bytes_ahead_ += slot.piece.text.size();
    slot.converted =
        helpers_.add(std::packaged_task<void()>([this, &slot] { rows_.convert(slot.piece); }));
    ++read_;
    return true;
}

} // namespace evenly::cli
