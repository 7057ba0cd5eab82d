// The caller's labels, of any type: their names, and which of them are equal.
#pragma once

#include "base/arena.hpp"
#include "evenly/names.h"
#include "naming/text.hpp"

namespace evenly {

class LabelValues {
  public:
    // For labels whose sizes and pointers were checked.
    explicit LabelValues(const evenly_labels &labels) : labels_(labels) {}

    int64_t count() const { return labels_.count; }
    int64_t rows() const { return labels_.codes != nullptr ? labels_.rows : labels_.count; }
    bool are_cells() const { return labels_.type == EVENLY_VALUES_CELLS; }
    bool are_text() const { return labels_.type == EVENLY_VALUES_TEXT || are_cells(); }
    bool are_single() const { return labels_.type == EVENLY_VALUES_FLOAT32; }

    // Fails on a code out of range, and on a label that is missing or too long. `named` says of a
    // cell whether it is known to be a name, whatever it looks like.
    template <class Named> [[nodiscard]] Status check(const Named &named, Error *error) const {
        EVENLY_TRY(check_codes(error));
        const bool numeric = are_numeric_cells();
        for (int64_t i = 0; i < count(); ++i)
            if (!are_cells() || text(i) == nullptr || !named(text(i)))
                EVENLY_TRY(check_value(i, numeric, error));
        return EVENLY_OK;
    }
    [[nodiscard]] Status check_value(int64_t i, bool among_numbers, Error *error) const;

    // From here on, cells that are all ordinary numbers or all booleans are named as those numbers.
    void read_cells_as_numbers();

    // It lies in the caller's text, or in `spelled`.
    const char *name(int64_t i, NumberText &spelled) const;
    // A bound on the bytes of the names of EVENLY_MAX_CLASSES values.
    int64_t name_bytes() const;
    int64_t first_row(int64_t i) const;
    int64_t value_of(int64_t row) const {
        return labels_.codes != nullptr ? labels_.codes[row] : row;
    }

    // Sorts the values' places so that equal ones stand together, each run by rising place.
    void sort(Span<int32_t> order) const;
    // Calls `visit(run)` for each run of a sorted order, until it fails.
    template <class Visit>
    Status for_each_run(Span<const int32_t> order, const Visit &visit) const {
        for (int64_t first = 0, last = 0; first < order.size; first = last) {
            while (last < order.size && compare(order[first], order[last]) == 0) ++last;
            EVENLY_TRY(visit(order.slice(first, last - first)));
        }
        return EVENLY_OK;
    }
    // From a number for each value to one for each row.
    void spread(Span<const int32_t> by_value, Span<int32_t> by_row) const;

  private:
    template <class T> T at(int64_t i) const {
        T value;
        std::memcpy(static_cast<void *>(&value),
                    static_cast<const char *>(labels_.values) + i * sizeof(T), sizeof(T));
        return value;
    }
    const char *text(int64_t i) const { return at<const char *>(i); }
    double number(int64_t i) const;
    int compare(int64_t a, int64_t b) const;
    bool are_numeric_cells() const;
    [[nodiscard]] Status check_codes(Error *error) const;

    evenly_labels labels_;
    bool cells_are_numbers_ = false;
};

} // namespace evenly
