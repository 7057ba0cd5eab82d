#include "risk/entropy.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace evenly {
namespace {

constexpr int64_t max_cells = INT64_C(1) << 62;

// The plug-in entropy, log n - sum(c log c) / n over the cells' counts c, of a set that grows.
class RunningEntropy {
  public:
    // A point joins a cell that holds `count`.
    void add(int64_t count) {
        ++points_;
        if (count > 0) crowding_ += std::log(count + 1) + count * std::log1p(1.0 / count);
    }
    int64_t points() const { return points_; }
    double value() const { return std::max(0.0, std::log(points_) - crowding_ / points_); }

  private:
    int64_t points_ = 0;
    double crowding_ = 0;
};

// The mean plug-in entropy of uniform points is log n - E log(1 + K), where K, the number that
// share a given point's cell, is binomial. Its terms are summed outwards from the mode.
double expected_uniform_entropy(int64_t points, int64_t cells) {
    if (cells == 1) return 0;
    const int64_t others = points - 1;
    const int64_t mode = points / cells;
    const auto rise = [&](int64_t k) { return (others - k) / ((k + 1.0) * (cells - 1.0)); };
    double total = 0;
    double sum = 0;
    double chance = 1;
    for (int64_t k = mode; chance > 1e-18; chance *= rise(k++)) {
        total += chance;
        sum += chance * std::log(k + 1);
    }
    chance = 1;
    for (int64_t k = mode - 1; k >= 0 && chance > 1e-18; --k) {
        chance /= rise(k);
        total += chance;
        sum += chance * std::log(k + 1);
    }
    return std::log(points) - sum / total;
}

Status find_cell(const MatrixView &points, int64_t row, const Box &box, int64_t bins, int64_t &cell,
                 Error *error) {
    EVENLY_TRY(points.check_row(row, error));
    cell = 0;
    for (int64_t axis = 0; axis < points.columns; ++axis) {
        const double value = points(row, axis);
        if (!box.spans(axis, value))
            return fail_at(error, EVENLY_BAD_DATA, row, axis,
                           "row %lld, column %lld is %g, outside the box's %g to %g; widen the box",
                           lld(row), lld(axis), value, box.lower[axis], box.upper[axis]);
        const auto bin = static_cast<int64_t>((value - box.lower[axis]) / box.side(axis) * bins);
        cell = cell * bins + std::min(bin, bins - 1);
    }
    return EVENLY_OK;
}

} // namespace

Histogram Histogram::layout(Arena &arena, int64_t points) {
    Histogram histogram;
    histogram.entries_ = arena.take<Entry>(points);
    return histogram;
}

Status Histogram::fill(const MatrixView &points, const Box &box, int64_t bins, Error *error) {
    cells_ = 1;
    for (int64_t axis = 0; axis < points.columns; ++axis) cells_ = times(cells_, bins);
    if (cells_ > max_cells)
        return fail(error, EVENLY_TOO_LARGE,
                    "%lld bins in each of %lld columns make over 2^62 cells; use fewer of either",
                    lld(bins), lld(points.columns));
    for (int64_t row = 0; row < points.rows; ++row) {
        entries_[row] = {row, 0, 0};
        EVENLY_TRY(find_cell(points, row, box, bins, entries_[row].cell, error));
    }
    number_within_cells();
    return EVENLY_OK;
}

// Within a cell, entries keep the order of their present depths.
void Histogram::number_within_cells() {
    std::sort(entries_.begin(), entries_.end(), [](const Entry &a, const Entry &b) {
        return std::tie(a.cell, a.depth, a.row) < std::tie(b.cell, b.depth, b.row);
    });
    for (int64_t i = 0; i < entries_.size; ++i) {
        const bool follows = i > 0 && entries_[i - 1].cell == entries_[i].cell;
        entries_[i].depth = follows ? entries_[i - 1].depth + 1 : 0;
    }
}

double Histogram::entropy() const {
    RunningEntropy all;
    for (const Entry &entry : entries_) all.add(entry.depth);
    return all.value();
}

evenly_entropy_report Histogram::report() const {
    evenly_entropy_report report{};
    report.kind = EVENLY_RISK_ESTIMATE;
    report.cautions = entries_.size < cells_ ? EVENLY_RISK_FEW_ROWS : 0;
    report.entropy = entropy();
    report.uniform_entropy = expected_uniform_entropy(entries_.size, cells_);
    report.gap = std::max(0.0, report.uniform_entropy - report.entropy);
    return report;
}

Status Histogram::attack(Span<const double> losses, double gamma, Span<uint8_t> chosen,
                         evenly_estimate &estimate, Error *error) {
    for (int64_t row = 0; row < losses.size; ++row)
        if (losses[row] != 0 && losses[row] != 1)
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "the loss of row %lld is %g; the adversary needs 0 or 1", lld(row),
                           losses[row]);
    const double wanted = entropy() - gamma - 1e-12; // the order of a sum must not decide a tie

    // The point that raises the entropy most is one from the emptiest cell. So with each cell's
    // errors numbered first, the greedy order is the errors and then the rest by depth.
    const auto is_right = [&](const Entry &entry) { return losses[entry.row] == 0; };
    for (Entry &entry : entries_) entry.depth = is_right(entry);
    number_within_cells();
    std::sort(entries_.begin(), entries_.end(), [&](const Entry &a, const Entry &b) {
        return std::make_tuple(is_right(a), a.depth, a.row) <
               std::make_tuple(is_right(b), b.depth, b.row);
    });

    std::fill(chosen.begin(), chosen.end(), 0);
    RunningEntropy set;
    int64_t errors = 0;
    for (const Entry &entry : entries_) {
        if (is_right(entry) && set.points() > 0 && set.value() >= wanted) break;
        set.add(entry.depth);
        errors += !is_right(entry);
        if (!chosen.empty()) chosen[entry.row] = 1;
    }
    estimate.kind = EVENLY_RISK_LOWER_ESTIMATE;
    estimate.cautions = errors == 0 ? EVENLY_RISK_NO_LOSS_SEEN : 0;
    estimate.rows = set.points();
    estimate.value = static_cast<double>(errors) / set.points();
    return EVENLY_OK;
}

} // namespace evenly
