#include "files/writers.hpp"

#include "failure.hpp"
#include "files/npy.hpp"
#include "files/numbers.hpp"
#include "parquet/parquet.hpp"

#include <charconv>

namespace evenly::cli {
namespace {

template <class T>
void write(Output &output, const Names &names, const std::vector<T> &values,
           const std::vector<int64_t> &shape) {
    if (is_npy(output)) {
        output.write(npy_header(std::is_integral_v<T> ? 'i' : 'f', shape));
        output.write({reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T)});
        return;
    }
    if (is_parquet(output)) {
        std::vector<PlainColumn> columns;
        for (size_t column = 0; column < names.size(); ++column) {
            std::vector<T> own;
            for (size_t i = column; i < values.size(); i += names.size()) own.push_back(values[i]);
            columns.push_back({names[column], std::move(own)});
        }
        return output.write(parquet_of_columns(columns));
    }
    output.write(csv_line(names));
    for (size_t i = 0; i < values.size(); ++i) {
        output.write(cell_text(values[i]));
        output.write((i + 1) % names.size() == 0 ? "\n" : ",");
    }
}

// A code such as 007 keeps the column text.
PlainColumn typed(const std::string &name, Names cells) {
    std::vector<int64_t> integers;
    std::vector<double> reals;
    std::vector<uint8_t> present;
    bool all_whole = true;
    for (const std::string &written : cells) {
        const std::string_view cell = trim(written);
        present.push_back(marks_missing(cell) ? 0 : 1);
        int64_t &integer = integers.emplace_back();
        std::from_chars(cell.data(), cell.data() + cell.size(), integer);
        const std::optional<double> real = parse_number(cell);
        reals.push_back(real.value_or(0));
        if (present.back() == 0 || concat(integer) == cell) continue;
        all_whole = false;
        if (real && !may_be_code(cell) && cell.find_first_of("0123456789") != std::string::npos)
            continue;
        present.clear();
        for (const std::string &text : cells) present.push_back(text.empty() ? 0 : 1);
        return {name, std::move(cells), present};
    }
    if (all_whole) return {name, integers, present};
    return {name, reals, present};
}

} // namespace

// A fraction is always shown, so that a reader takes a column of 1.0 for real numbers.
std::string cell_text(double value) {
    const std::string text = exact(value);
    return is_plain_integer(text) ? text + ".0" : text;
}

std::string cell_text(int64_t value) { return concat(value); }

bool is_npy(const Output &output) { return has_extension(output.path(), ".npy"); }

bool is_parquet(const Output &output) { return has_extension(output.path(), ".parquet"); }

void check_table_extension(const Output &output) {
    if (output.is_stream() || is_npy(output) || is_parquet(output) ||
        has_extension(output.path(), ".csv"))
        return;
    throw UsageError(concat("the extension of ", output.path(), " picks its format; end it in ",
                            ".npy, .csv or .parquet, with .gz after that to compress it"));
}

void write_values(Output &output, const std::string &name, const std::vector<double> &values) {
    write(output, {name}, values, {static_cast<int64_t>(values.size())});
}

void write_values(Output &output, const std::string &name, const std::vector<int64_t> &values) {
    write(output, {name}, values, {static_cast<int64_t>(values.size())});
}

void write_table(Output &output, const Names &names, const std::vector<double> &values) {
    const auto width = static_cast<int64_t>(names.size());
    write(output, names, values, {static_cast<int64_t>(values.size()) / width, width});
}

void write_table(Output &output, const Names &names, const std::vector<int64_t> &values) {
    const auto width = static_cast<int64_t>(names.size());
    write(output, names, values, {static_cast<int64_t>(values.size()) / width, width});
}

void write_cells(Output &output, const Names &names, const std::vector<Names> &rows) {
    if (!is_parquet(output)) {
        output.write(csv_line(names));
        for (const Names &row : rows) output.write(csv_line(row));
        return;
    }
    std::vector<PlainColumn> columns;
    for (size_t column = 0; column < names.size(); ++column) {
        Names cells;
        for (const Names &row : rows) cells.push_back(row[column]);
        columns.push_back(typed(names[column], std::move(cells)));
    }
    output.write(parquet_of_columns(columns));
}

} // namespace evenly::cli
