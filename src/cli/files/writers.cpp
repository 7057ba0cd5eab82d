#include "files/writers.hpp"

#include "failure.hpp"
#include "files/npy.hpp"
#include "files/numbers.hpp"

namespace evenly::cli {
namespace {

bool is_npy(const Output &output) { return has_extension(output.path(), ".npy"); }

// A fraction is always shown, so that a reader takes a column of 1.0 for real numbers.
std::string cell_text(double value) {
    const std::string text = exact(value);
    return is_plain_integer(text) ? text + ".0" : text;
}

std::string cell_text(int64_t value) { return concat(value); }

template <class T>
void write(Output &output, const Names &names, const std::vector<T> &values,
           const std::vector<int64_t> &shape) {
    if (is_npy(output)) {
        output.write(npy_header(std::is_integral_v<T> ? 'i' : 'f', shape));
        output.write({reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T)});
        return;
    }
    output.write(csv_line(names));
    for (size_t i = 0; i < values.size(); ++i) {
        output.write(cell_text(values[i]));
        output.write((i + 1) % names.size() == 0 ? "\n" : ",");
    }
}

} // namespace

void check_table_extension(const Output &output) {
    if (output.is_stream() || is_npy(output) || has_extension(output.path(), ".csv")) return;
    throw UsageError(concat("the extension of ", output.path(), " picks its format; end it in ",
                            ".npy or .csv, with .gz after that to compress it"));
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

} // namespace evenly::cli
