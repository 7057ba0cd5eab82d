#include "summary.hpp"

#include <evenly/evenly.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace evenly::cli {
namespace {

std::string show(const Value &value) {
    if (const auto *count = std::get_if<int64_t>(&value)) return concat(*count);
    if (const auto *real = std::get_if<double>(&value))
        return std::isnan(*real) ? "" : rounded(*real);
    if (const auto *truth = std::get_if<bool>(&value)) return *truth ? "yes" : "no";
    if (const auto *names = std::get_if<Names>(&value)) return printable(quote_some(*names));
    if (const auto *text = std::get_if<std::string>(&value)) return printable(*text);
    std::string listed;
    for (const int64_t number : std::get<std::vector<int64_t>>(value))
        listed += concat(listed.empty() ? "" : ", ", number);
    return listed;
}

size_t characters(const std::string &text) {
    return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string align(const std::vector<Names> &lines, std::string_view indent) {
    std::vector<size_t> widths(lines.empty() ? 0 : lines[0].size());
    for (const Names &line : lines)
        for (size_t i = 0; i < line.size(); ++i)
            widths[i] = std::max(widths[i], characters(line[i]));
    std::string text;
    for (const Names &line : lines) {
        text += indent;
        for (size_t i = 0; i < line.size(); ++i)
            text.append(line[i]).append(widths[i] - characters(line[i]) + 2, ' ');
        text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
    }
    return text;
}

// Without the columns that have no label or nothing to show.
std::string show(const SummaryTable &table) {
    const size_t shown = std::min(table.rows.size(), table.shown_rows);
    std::vector<Names> lines(shown + 1);
    for (size_t column = 0; column < table.columns.size(); ++column) {
        Names cells = {table.columns[column].label};
        for (size_t row = 0; row < shown; ++row) cells.push_back(show(table.rows[row][column]));
        const auto is_empty = [](const std::string &cell) { return cell.empty(); };
        if (cells[0].empty() || std::all_of(cells.begin() + 1, cells.end(), is_empty)) continue;
        for (size_t line = 0; line <= shown; ++line) lines[line].push_back(cells[line]);
    }
    const size_t rest = table.rows.size() - shown;
    return concat("\n", table.field.label, "\n", align(lines, "  "),
                  rest > 0 ? concat("  and ", rest, " more; --json lists them all\n") : "");
}

} // namespace

void Summary::add(const Field &field, Value value) {
    const auto same_key = [&field](const auto &entry) { return entry.first.key == field.key; };
    const auto earlier = std::find_if(values_.begin(), values_.end(), same_key);
    if (earlier == values_.end())
        values_.emplace_back(field, std::move(value));
    else
        earlier->second = std::move(value);
}

void Summary::note(std::string_view words) {
    std::string sentence = concat("Note: ", words, ".");
    if (std::find(remarks_.begin(), remarks_.end(), sentence) == remarks_.end())
        remark(std::move(sentence));
}

void Summary::warn(const std::string &sentence) {
    if (std::find(warnings_.begin(), warnings_.end(), sentence) == warnings_.end())
        warnings_.push_back(sentence);
}

void Summary::warn(const Names &sentences) {
    for (const std::string &sentence : sentences) warn(sentence);
}

void Summary::warn_flags(uint32_t flags) {
    for (uint32_t flag = 1; flag != 0; flag <<= 1)
        if ((flags & flag) != 0) warn_flag(flag, evenly_warning_text(flag));
}

void Summary::warn_flag(uint32_t flag, const char *sentence) {
    if (sentence == nullptr || (told_flags_ & flag) != 0) return;
    told_flags_ |= flag;
    if ((flag & EVENLY_ROUTINE_WARNINGS) != 0)
        note(sentence);
    else
        warn(std::string(sentence));
}

void print_warning(const std::string &sentence) {
    std::fprintf(stderr, "evenly: warning: %s\n", printable(sentence).c_str());
}

void Summary::print_warnings() {
    while (printed_warnings_ < warnings_.size()) print_warning(warnings_[printed_warnings_++]);
}

std::string Summary::text() const {
    std::vector<Names> lines;
    for (const auto &[field, value] : values_)
        if (!field.label.empty() && !show(value).empty())
            lines.push_back({field.label, show(value)});
    std::string text = align(lines, "");
    for (const SummaryTable &table : tables_)
        if (!table.field.label.empty() && !table.rows.empty()) text += show(table);
    if (!remarks_.empty()) text += '\n';
    for (const std::string &remark : remarks_) text += printable(remark) + '\n';
    return text;
}

} // namespace evenly::cli
