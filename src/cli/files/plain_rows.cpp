#include "files/plain_rows.hpp"

namespace evenly::cli {

PlainRows::PlainRows(char delimiter, size_t width, const ColumnChoice &selection,
                     const std::vector<ColumnBuilder> &builders)
    : delimiter_(delimiter), chosen_(builders.size()), width_(width), uses_(width + 1) {
    // With another delimiter, such as a point or a dash, a number could run on past its cell.
    const bool ends_numbers = delimiter == no_delimiter ||
                              std::string_view(",;|\t ").find(delimiter) != std::string::npos;
    for (size_t i = 0; i < chosen_; ++i) {
        Use &use = uses_[selection.columns[i].place];
        use.column = i;
        if (const auto form = builders[i].usual_form();
            form && ends_numbers && form->mark != delimiter)
            use.form = form;
    }
    if (selection.text) uses_[*selection.text] = {uses_[*selection.text].column, true};
}

// Apart, so that the loop below keeps its registers.
[[gnu::noinline]] void Piece::spell(size_t column, std::string_view cell) {
    spelled.push_back({column, cell});
}

// As many as come next. A number shows where it ends, so its bytes are passed over once.
[[gnu::flatten, gnu::noinline]] PlainRows::Place
PlainRows::convert_numbers(Place from, const char *end, double *values, Piece &piece) const {
    auto [use, at] = from;
    for (; use->form; ++use) {
        double value = 0;
        const char *const stop = parse_plain_start(at, end, use->form->mark, value);
        if (stop == nullptr || (*stop != delimiter_ && stop != end)) break;
        values[use->column] = value;
        const std::string_view cell(at, stop - at);
        if (!use->form->fits(cell, value)) piece.spell(use->column, cell);
        at = stop + 1;
    }
    return {use, at};
}

bool PlainRows::convert_line(std::string_view text, Piece::Line &line, Piece &piece) const {
    double *const values = piece.values.data() + line.first_value;
    const char *const end = text.data() + text.size();
    size_t empty_cells = 0;
    for (Place next = {uses_.data(), text.data()};;) {
        const auto [use, at] = convert_numbers(next, end, values, piece);
        if (use == &uses_.back()) return at > end && empty_cells < width_;
        if (at > end) return false;
        const std::optional<SimpleCell> cut =
            cut_simple_cell({at, static_cast<size_t>(end - at)}, delimiter_);
        if (!cut) return false;
        next = {use + 1, at + cut->stop + 1};
        const std::string_view cell = trim_cell(cut->verbatim);
        empty_cells += cell.empty() ? 1 : 0;
        if (use->is_label) line.label = cut->verbatim;
        if (use->column == unmatched) continue;
        double &value = values[use->column];
        if (!use->form || !parse_plain(cell, use->form->mark, value)) value = NAN;
        if (!use->form || !use->form->fits(cell, value)) piece.spell(use->column, cell);
    }
}

void PlainRows::convert(Piece &piece) const {
    piece.lines.clear();
    piece.spelled.clear();
    size_t values = 0;
    for (std::string_view rest = piece.text; !rest.empty();) {
        const size_t size = std::min(rest.find('\n'), rest.size() - 1) + 1;
        Piece::Line &line = piece.lines.emplace_back();
        line.text = rest.substr(0, size);
        rest.remove_prefix(size);
        if (line.text.back() != '\n' || size < width_ || size > max_record_bytes) continue;

        if (piece.values.size() < values + chosen_) piece.values.resize(values + chosen_);
        line.first_value = values;
        line.first_spelled = piece.spelled.size();
        const size_t length = size - (size > 1 && line.text[size - 2] == '\r' ? 2 : 1);
        line.is_plain = convert_line(line.text.substr(0, length), line, piece);
        line.spelled = piece.spelled.size() - line.first_spelled;
        values += chosen_;
    }
}

} // namespace evenly::cli
