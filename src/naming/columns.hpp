// Which of a table's columns to use, and in what order.
#pragma once

#include "base/arena.hpp"
#include "evenly/names.h"
#include "naming/text.hpp"

namespace evenly {

// Whether a column is the index that pandas or R wrote.
bool is_index(const evenly_columns &columns, int32_t column);

class ColumnMatcher {
  public:
    // `wanted` has no columns where any will do.
    ColumnMatcher(const evenly_columns &offered, const evenly_columns &wanted)
        : offered_(offered), wanted_(wanted) {}
    void operator()(Arena &arena); // its layout

    [[nodiscard]] Status run(int32_t *chosen, int32_t &count, Error *error);

  private:
    Text key(int32_t column) const { return trimmed(text_of(offered_.names[column])); }
    void sort_names();
    // Takes the one free column that `name` means, or gives -1.
    [[nodiscard]] Status take(const char *name, bool exactly, int32_t &column, Error *error);
    [[nodiscard]] Status by_name(int32_t *chosen, Error *error);

    evenly_columns offered_, wanted_;
    Span<int32_t> order_;  // by name, in any letter case
    Span<int32_t> places_; // of the wanted ones
    Span<uint8_t> free_;
};

} // namespace evenly
