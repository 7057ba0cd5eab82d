#include "stream/outlet.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

namespace evenly::cli {
namespace {

constexpr size_t most_waiting_bytes = size_t{4} << 20;
constexpr int64_t array_item_bytes = 8;
constexpr size_t gzip_room = 1 << 16; // for its own header and tables, before the first byte

bool has_bytes(const std::string &path) {
    std::error_code missing;
    return std::filesystem::file_size(std::filesystem::u8path(path), missing) > 0 && !missing;
}

std::string without_count(std::string_view array_header) {
    std::string text(array_header);
    const auto shape = text.begin() + std::min(text.find('('), text.size());
    const auto varies = [](char byte) { return byte == ' ' || (byte >= '0' && byte <= '9'); };
    text.erase(std::remove_if(shape, text.end(), varies), text.end());
    return text;
}

std::string_view without_end(std::string_view line) {
    return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

} // namespace

Outlet::Outlet(KeptOutput format, Backlog &backlog, bool has_state, bool resumed)
    : format_(std::move(format)), output_(format_.output()), backlog_(backlog) {
    const bool adds = resumed && !output_.is_stream() && has_bytes(output_.path());
    if (!format_.can_grow()) {
        timing_ = Timing::at_end;
        if (adds)
            throw Failure(concat(output_.path(), " may hold an earlier run's rows, and its format ",
                                 "cannot be added to; give a new name, or use .csv"));
    } else if (output_.is_stream() || !has_state) {
        output_.write(format_.header(0));
    } else {
        timing_ = Timing::at_saves;
        if (adds)
            complete_last_addition();
        else
            start_file();
    }
    backlog_.offset = -1;
}

void Outlet::start_file() {
    output_.write(format_.header(0));
    output_.commit();
}

void Outlet::check_header(const GrowingFile &file) const {
    const std::string own = format_.header(0);
    Input input = Inputs().unpack(
        Input::from_bytes(output_.path(), file.read(0, 2 * own.size() + gzip_room)));
    while (input.buffered().size() < own.size() && input.fill()) continue;
    const std::string_view found = input.buffered().substr(0, own.size());
    if (format_.is_array() ? without_count(found) == without_count(own)
                           : without_end(found) == without_end(own))
        return;
    throw Failure(concat(output_.path(), " has other columns than this run writes, so it cannot ",
                         "be added to; give a new name, or move it away"));
}

// In gzip it is a member of its own.
std::string Outlet::addition() const {
    const std::string bytes = format_.body(backlog_.rows);
    return has_gzip_name(output_.path()) ? Packer().pack(bytes, true) : bytes;
}

void Outlet::append(GrowingFile &file, std::string_view bytes) {
    file.append(bytes);
    if (format_.is_array()) {
        const int64_t start = format_.header(0).size();
        file.write(0, format_.header((file.size() - start) / array_item_bytes));
    }
    backlog_ = {};
    waiting_bytes_ = 0;
}

// If this is another file than the one that they were going to, the rows wait for the next save.
void Outlet::complete_last_addition() {
    GrowingFile file(output_.path());
    check_header(file);
    if (backlog_.offset < 0 || backlog_.offset > file.size()) return;
    const std::string bytes = addition();
    const std::string there = file.read(backlog_.offset, bytes.size());
    if (starts_with(bytes, there)) append(file, std::string_view(bytes).substr(there.size()));
}

void Outlet::add(const HeldRow &row) {
    backlog_.rows.push_back(format_.content() == of_rows ? row
                                                         : HeldRow{row.number, row.probability});
    waiting_bytes_ += sizeof row + backlog_.rows.back().text.size();
}

bool Outlet::is_full() const {
    return timing_ == Timing::at_saves && waiting_bytes_ > most_waiting_bytes;
}

void Outlet::pass_on() {
    if (timing_ != Timing::at_once) return;
    output_.write(format_.body(backlog_.rows));
    if (output_.is_stream()) output_.flush();
    passed_ += backlog_.rows.size();
    backlog_.rows.clear();
}

void Outlet::before_save() {
    if (timing_ != Timing::at_saves || backlog_.rows.empty()) return;
    if (!has_bytes(output_.path())) start_file();
    GrowingFile &file = file_.emplace(output_.path());
    if (format_.is_array()) {
        if (file.size() % array_item_bytes != 0)
            throw Failure(concat(output_.path(), " is cut short, so it cannot be added to; give a ",
                                 "new name, or move it away"));
    } else if (file.size() > 0 && !has_gzip_name(output_.path()) &&
               !without_end(file.read(file.size() - 1, 1)).empty()) {
        file.append("\n"); // an editor took the last line's end
    }
    backlog_.offset = file.size();
}

bool Outlet::after_save() {
    if (!file_) return false;
    append(*file_, addition());
    file_.reset();
    return true;
}

void Outlet::finish() {
    pass_on();
    if (timing_ == Timing::at_end) format_.write_whole(std::exchange(backlog_.rows, {}));
    if (timing_ == Timing::at_once && format_.is_array())
        output_.rewrite_start(format_.header(passed_));
}

} // namespace evenly::cli
