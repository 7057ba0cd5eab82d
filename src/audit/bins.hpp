// The searched rows, with each value replaced by the small number of its bin. Bin 0 holds the gaps.
#pragma once

#include "audit/cuts.hpp"
#include "base/level_map.hpp"
#include "base/matrix.hpp"

namespace evenly {

// What a condition may ask about: the features, and after them any label.
struct Attributes {
    MatrixView rows;
    Labels labels;
    int32_t classes = 0;

    int64_t count() const { return rows.columns + (labels.empty() ? 0 : 1); }
    bool is_label(int64_t column) const { return column == rows.columns; }
    int32_t kind(int64_t column) const {
        return is_label(column) ? int32_t{EVENLY_KIND_CATEGORY} : rows.schema.kind(column);
    }
    double operator()(int64_t row, int64_t column) const {
        return is_label(column) ? labels[row] : rows(row, column);
    }
};

struct BinnedColumn {
    enum class Type { unused, ordered, category, cluster };
    static constexpr int32_t rare_levels = 1; // the bin that they share; it is never named
    static constexpr int32_t in_cluster = 1;

    Type type = Type::unused;
    int32_t bin_count = 0;
    Span<uint16_t> bins; // of each searched row
    Span<Cut> cuts;      // of an ordered column: cut i lies between bins i + 1 and i + 2
};

class Binner {
  public:
    static Binner layout(Arena &arena, const Attributes &attributes, int64_t rows);
    // Room for one attribute of so many rows.
    static BinnedColumn layout_column(Arena &arena, const Attributes &attributes, int64_t column,
                                      int64_t rows);
    static int64_t most_bins(int64_t rows) { return 2 + std::min(rows, most_levels); }

    void bin(const Attributes &attributes, int64_t column, Span<const int64_t> rows,
             BinnedColumn &binned);

  private:
    static constexpr int64_t most_cuts = 500, most_levels = 8000;

    void bin_ordered(Scale scale, BinnedColumn &binned);
    void bin_category(BinnedColumn &binned);

    Span<double> values_, sorted_, scratch_;
    LevelMap levels_;
    Span<int32_t> level_rows_;
};

} // namespace evenly
