#include "files/later_header.hpp"

#include "failure.hpp"

#include <algorithm>

namespace evenly::cli {
namespace {

// Its cells, if they are the header's in some order. Numbers could be a row by chance.
std::optional<Names> names_in(const Layout &layout, const Record &record) {
    if (!layout.header || record.size() != layout.header->size()) return {};
    const Record &header = *layout.header;
    bool has_last = false;
    for (size_t i = 0; i < header.size() && !has_last; ++i)
        has_last = header[i] == record[record.size() - 1];
    if (!has_last && record.size() > 1) return {};

    Names cells = record.cells();
    if (starts_with(cells[0], byte_order_mark)) cells[0].erase(0, byte_order_mark.size());
    const Names names = header.cells();
    const auto is_word = [](const std::string &name) {
        return !name.empty() && !resembles_number(name);
    };
    if (!std::is_permutation(cells.begin(), cells.end(), names.begin()) ||
        std::none_of(names.begin(), names.end(), is_word))
        return {};
    return cells;
}

} // namespace

bool repeats_header(const Layout &layout, const Record &record) {
    return names_in(layout, record).has_value();
}

void refuse_other_order(const std::string &file, const Layout &layout, const Record &record) {
    const std::optional<Names> names = names_in(layout, record);
    if (!names || !layout.header || *names == layout.header->cells()) return;
    throw Failure(concat(file, ", line ", record.line, " is a header with the columns in another ",
                         "order; give the lines from there on as a file of their own"));
}

} // namespace evenly::cli
