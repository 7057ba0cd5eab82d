#include "select/coverage.hpp"

#include <cmath>
#include <numeric>

#include "base/sort.hpp"
#include "kernels/float_mode.hpp"
#include "prepare/column_stats.hpp"

namespace evenly {
namespace {

constexpr int64_t most_probes = 4096;
constexpr int64_t least_probes = 5 * panel_points;
constexpr int64_t affordable_work = int64_t{1} << 32; // multiplications
constexpr int64_t batch_points = 2 * panel_points;
constexpr float rounding = 2e-6F; // of a squared distance, against the squared length

} // namespace

Coverage Coverage::layout(Arena &arena, const MatrixView &rows, const MatrixView &in_hand,
                          int64_t keep) {
    Coverage coverage;
    coverage.rows_ = rows;
    coverage.in_hand_ = in_hand;
    const int64_t dimensions = Space::dimensions(rows);
    const int64_t affordable = affordable_work / dimensions / (2 * keep + in_hand.rows + 1024);
    coverage.probes_ = std::min(rows.rows, std::clamp(affordable, least_probes, most_probes));
    const int64_t panels = divide_up(coverage.probes_, panel_points);
    const int64_t panel_size = Panel::size(dimensions);
    coverage.batch_ = {arena.take_aligned<float>(batch_points * dimensions), batch_points,
                       dimensions};
    coverage.batch_points_ = arena.take<Point>(batch_points);
    coverage.batch_rows_ = arena.take<int64_t>(batch_points);
    coverage.panels_ = {arena.take_aligned<float>(panels * panel_size), panels, panel_size};
    coverage.gaps_ = {arena.take_aligned<float>(2 * panels * panel_points), 2,
                      panels * panel_points};
    return coverage;
}

void Coverage::start(const Space &space, const Kernels &kernels, Span<const int64_t> kept_rows,
                     const Random &random) {
    space_ = &space;
    kernels_ = &kernels;
    kept_ = kept_rows;
    random_ = random;
    std::fill(gaps_.values.begin(), gaps_.values.end(), HUGE_VALF);
}

void Coverage::pack_panels(const Parallel &parallel) {
    const int64_t count = std::min({parallel.threads(), batch_points, panels_.rows - position_});
    parallel.split(count, [&](int64_t worker, int64_t first, int64_t) { // a panel for each
        const int64_t panel = position_ + first;
        for (int64_t lane = 0; lane < panel_points; ++lane) {
            const int64_t probe = std::min(panel * panel_points + lane, probes_ - 1);
            space_->map(rows_, spread_index(probe, probes_, rows_.rows), worker, batch_[worker]);
            Panel::pack(batch_[worker], lane, panels_[panel]);
        }
    });
    position_ += count;
    if (position_ < panels_.rows) return;
    position_ = 0;
    stage_ = Stage::in_hand;
}

// Takes each row with the chance that leaves every set of that size equally likely.
int64_t Coverage::next_random_row() {
    while (random_.below(passed_rows_, rows_.rows - passed_rows_) >= kept_.size - position_)
        ++passed_rows_;
    return passed_rows_++;
}

void Coverage::measure(const MatrixView &source, int64_t count, Choice choice,
                       const Parallel &parallel) {
    for (int64_t i = 0; i < count; ++i)
        batch_points_[i].norm = space_->map(source, batch_rows_[i], 0, batch_[i]);
    const PointRun run = {batch_.values.data, batch_points_.data, count, batch_.columns};
    parallel.split(panels_.rows, [&](int64_t, int64_t first, int64_t end) {
        const FlushDenormals flush;
        for (int64_t panel = first; panel < end; ++panel)
            kernels_->nearest(panels_[panel].data, run, &gaps_[choice][panel * panel_points]);
    });
}

void Coverage::step(const Parallel &parallel) {
    if (stage_ == Stage::probes) return pack_panels(parallel);
    const bool in_hand = stage_ == Stage::in_hand;
    const bool random = stage_ == Stage::at_random;
    const int64_t total = in_hand ? in_hand_.rows : kept_.size;
    int64_t count = 0;
    for (; count < batch_points && position_ < total; ++position_)
        batch_rows_[count++] = in_hand ? position_ : random ? next_random_row() : kept_[position_];
    measure(in_hand ? in_hand_ : rows_, count, random ? at_random : kept, parallel);
    if (position_ < total) return;
    position_ = 0;
    if (in_hand) std::copy(gaps_[kept].begin(), gaps_[kept].end(), gaps_[at_random].begin());
    if (random) finish();
    stage_ = in_hand ? Stage::kept : random ? Stage::done : Stage::at_random;
}

void Coverage::finish() {
    for (const Choice choice : {kept, at_random}) {
        const Span<float> own = gaps(choice);
        for (int64_t i = 0; i < own.size; ++i) {
            const float norm = panels_[i / panel_points][i % panel_points];
            own[i] = own[i] > rounding * norm ? std::sqrt(own[i]) : 0;
        }
        sort(own);
    }
}

double Coverage::mean_gap(Choice choice) const {
    const Span<float> own = gaps(choice);
    const double mean =
        std::accumulate(own.begin(), own.end(), 0.0) / static_cast<double>(own.size);
    return std::isfinite(mean) ? mean * space_->unit() : NAN;
}

double Coverage::gap_within(Choice choice, double share) const {
    const auto rank = static_cast<int64_t>(std::ceil(share * static_cast<double>(probes_ - 1)));
    const double gap = gaps(choice)[rank];
    return std::isfinite(gap) ? gap * space_->unit() : NAN;
}

} // namespace evenly
