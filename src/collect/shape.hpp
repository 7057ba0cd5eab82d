// The rows that a collector takes.
#pragma once

#include <limits>

#include "base/schema.hpp"
#include "model/names.hpp"

namespace evenly {

constexpr double no_gap_value = std::numeric_limits<double>::quiet_NaN();

// A collector's own copy.
struct CollectorShape {
    int64_t columns = 0;
    int64_t classes = 0;
    int64_t numbers = 0; // of the columns
    int64_t categories = 0;
    double gap_value = no_gap_value;
    Schema schema;
    Names names; // of the columns
    Names class_names;
};

// Borrowed from a caller, a table, a model or a saved state.
struct StreamColumns {
    int64_t count = 0;
    int64_t classes = 0;
    Schema schema;
    Span<const char> class_text{}; // names that each end in NUL
    double gap_value = no_gap_value;

    // A caller's lists, which take the place of those above.
    Span<const int32_t> kinds{};
    const char *const *column_names = nullptr;
    const char *const *class_names = nullptr;

    [[nodiscard]] Status check(Error *error) const;
    CollectorShape layout(Arena &arena) const;

  private:
    int32_t kind(int64_t column) const;
    Schema schema_of_kinds(Arena &arena) const;
};

} // namespace evenly
