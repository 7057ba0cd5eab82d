#include "naming/labels.hpp"

#include <cmath>
#include <numeric>

namespace evenly {
namespace {

template <class T> int order_of(T a, T b) { return a < b ? -1 : b < a ? 1 : 0; }

} // namespace

Status LabelValues::check_codes(Error *error) const {
    for (int64_t row = 0; labels_.codes != nullptr && row < rows(); ++row)
        if (labels_.codes[row] < 0 || labels_.codes[row] >= count())
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "row %lld has the code %lld, but there are %lld labels", lld(row),
                           lld(labels_.codes[row]), lld(count()));
    return EVENLY_OK;
}

bool LabelValues::are_numeric_cells() const {
    bool any = false;
    for (int64_t i = 0; are_cells() && i < count(); ++i) {
        if (text(i) == nullptr || marks_missing(text_of(text(i)), true)) continue;
        if (!number_named(text_of(text(i)))) return false;
        any = true;
    }
    return any;
}

Status LabelValues::check_value(int64_t i, bool among_numbers, Error *error) const {
    const auto missing = [&](const char *as) {
        const int64_t row = first_row(i);
        return fail_at(error, EVENLY_BAD_DATA, row, -1,
                       "row %lld: the label is missing (%s); give the row a label, or drop it",
                       lld(row), as);
    };
    if (!are_text() && std::isfinite(number(i))) return EVENLY_OK;
    if (!are_text()) return missing(std::isnan(number(i)) ? "NaN" : "infinite");
    if (text(i) == nullptr) return missing("no value");
    const Text label = text_of(text(i));
    if (are_cells() && marks_missing(label, among_numbers))
        return missing(label.empty() ? "empty" : Quoted(label.data).finish());
    if (label.size <= EVENLY_MAX_NAME_BYTES) return EVENLY_OK;
    return fail_at(error, EVENLY_TOO_LARGE, first_row(i), -1,
                   "row %lld: the label is longer than the limit of %d bytes", lld(first_row(i)),
                   EVENLY_MAX_NAME_BYTES);
}

// Past 2^53 a double would merge neighbours.
void LabelValues::read_cells_as_numbers() {
    int64_t numbers = 0;
    int64_t booleans = 0;
    for (int64_t i = 0; are_cells() && i < count(); ++i) {
        const auto number = number_named(text_of(text(i)));
        if (!number || !number->ordinary || std::fabs(number->value) >= 0x1p53) return;
        ++(parse_decimal(text_of(text(i))) ? numbers : booleans);
    }
    cells_are_numbers_ = are_cells() && (numbers == 0 || booleans == 0);
}

double LabelValues::number(int64_t i) const {
    if (are_text()) return number_named(text_of(text(i))).value_or(Decimal{}).value;
    if (labels_.type == EVENLY_VALUES_INT64) return static_cast<double>(at<int64_t>(i));
    return are_single() ? at<float>(i) : at<double>(i);
}

const char *LabelValues::name(int64_t i, NumberText &spelled) const {
    if (are_text() && !cells_are_numbers_) return text(i);
    spelled = labels_.type == EVENLY_VALUES_INT64 ? spell_number(at<int64_t>(i))
                                                  : spell_number(number(i), are_single());
    return spelled.data();
}

int64_t LabelValues::name_bytes() const {
    int64_t longest = sizeof(NumberText);
    int64_t total = 0;
    for (int64_t i = 0; i < count(); ++i) {
        const int64_t own = are_text() && text(i) != nullptr ? text_of(text(i)).size + 1 : 0;
        longest = std::max(longest, own);
        total += std::max<int64_t>(own, sizeof(NumberText));
    }
    return std::min(total, longest * EVENLY_MAX_CLASSES);
}

int64_t LabelValues::first_row(int64_t i) const {
    if (labels_.codes == nullptr) return i;
    const int32_t *found = std::find(labels_.codes, labels_.codes + rows(), i);
    return found - labels_.codes < rows() ? found - labels_.codes : -1;
}

int LabelValues::compare(int64_t a, int64_t b) const {
    if (are_text() && !cells_are_numbers_) return std::strcmp(text(a), text(b));
    if (labels_.type == EVENLY_VALUES_INT64) return order_of(at<int64_t>(a), at<int64_t>(b));
    return order_of(number(a), number(b));
}

void LabelValues::sort(Span<int32_t> order) const {
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [this](int32_t a, int32_t b) {
        const int by_value = compare(a, b);
        return by_value != 0 ? by_value < 0 : a < b;
    });
}

void LabelValues::spread(Span<const int32_t> by_value, Span<int32_t> by_row) const {
    for (int64_t row = 0; row < by_row.size; ++row) by_row[row] = by_value[value_of(row)];
}

} // namespace evenly
