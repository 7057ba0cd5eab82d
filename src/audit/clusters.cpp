#include "audit/clusters.hpp"

#include <numeric>

#include "evenly/selection.h"

namespace evenly {
namespace {

constexpr int64_t step_rows = 8192;
constexpr int64_t seeds_in_step = 16;
constexpr int64_t score_bins = 1024;
constexpr int32_t strides = 30;
constexpr int32_t centring_strides = 2; // the first ones only move to the centre of the excess loss
constexpr float stride_length = 2;
constexpr float pull_to_centre = 0.05F;

float logistic(float x) { return 1 / (1 + std::exp(-std::clamp(x, -30.0F, 30.0F))); }

} // namespace

ClusterSearch ClusterSearch::layout(Arena &arena, const MatrixView &rows, int64_t searched,
                                    int64_t threads) {
    const int64_t width = Space::dimensions(rows);
    const auto table = [&](int64_t count) {
        return Dense<float>(arena.take_aligned<float>(times(count, width)), count, width);
    };
    ClusterSearch search;
    search.rows_ = rows;
    search.space_ = Space::layout(arena, rows, threads);
    search.points_ = table(searched);
    search.directions_ = table(seeds_in_step);
    search.scratch_ = table(threads);
    for (Span<float> *vector : {&search.centre_, &search.best_direction_})
        *vector = arena.take<float>(width);
    for (Span<float> *each :
         {&search.squares_, &search.scores_, &search.weights_, &search.insides_})
        *each = arena.take<float>(searched);
    search.products_ = arena.take<float>(times(searched, seeds_in_step));
    search.seeds_ = arena.take<int64_t>(
        std::clamp<int64_t>((int64_t{1} << 32) / times(searched, width), 128, 1024));
    search.tallies_ = arena.take<Tally>(score_bins);
    return search;
}

void ClusterSearch::prepare(const ColumnSurvey &survey, Span<const int64_t> searched,
                            DotsKernel dots, const Parallel &parallel) {
    if (dots_ == nullptr) space_.start(survey, EVENLY_DISTANCE_AUTO, dots_ = dots);
    if (!space_.done()) return space_.step(step_rows);
    const int64_t count = std::min(step_rows, points_.rows - placed_);
    parallel.split(count, [&](int64_t worker, int64_t first, int64_t end) {
        for (int64_t i = placed_ + first; i < placed_ + end; ++i)
            space_.map(rows_, searched[i], worker, points_[i]);
    });
    placed_ += count;
    if (prepared()) centre_points();
}

void ClusterSearch::centre_points() {
    std::fill(centre_.begin(), centre_.end(), 0.0F);
    for (int64_t i = 0; i < points_.rows; ++i)
        add_scaled(1 / static_cast<float>(points_.rows), points_[i], centre_);
    for (int64_t i = 0; i < points_.rows; ++i) {
        add_scaled(-1.0F, centre_, points_[i]);
        squares_[i] = dot(points_[i], points_[i]);
    }
}

// Seeds lie at even steps along the running sum of the excess loss.
void ClusterSearch::start(Span<const float> values, const LossSpread &spread,
                          const EvidenceTable &evidence, const Random &random,
                          Span<uint16_t> members) {
    values_ = values;
    spread_ = &spread;
    evidence_ = &evidence;
    members_ = members;
    std::fill(members.begin(), members.end(), 0);
    best_ = {};
    climbers_ = {};
    seed_count_ = next_seed_ = climber_count_ = climbed_ = stride_ = 0;
    const auto excess = [&](int64_t i) { return std::max(values[i] - spread.total().mean(), 0.0); };
    const double spacing = sum_of<double>(values.size, excess) / static_cast<double>(seeds_.size);
    double ahead = random.uniform(0) * spacing;
    for (int64_t i = 0; i < values.size && seed_count_ < seeds_.size; ++i) {
        if ((ahead -= excess(i)) >= 0) continue;
        seeds_[seed_count_++] = i;
        ahead = spacing + std::fmod(ahead, spacing);
    }
}

void ClusterSearch::project(Dense<const float> directions, const Parallel &parallel) {
    parallel.split(points_.rows, [&](int64_t, int64_t first, int64_t end) {
        dots_(points_[first].data, end - first, directions.values.data, directions.rows,
              points_.columns, &products_[first * directions.rows]);
    });
}

ClusterSearch::Ball ClusterSearch::best_ball() {
    const float top = *std::max_element(scores_.begin(), scores_.end());
    const float mean = sum_of<float>(scores_.size, [&](int64_t i) { return scores_[i]; }) /
                       static_cast<float>(scores_.size);
    const float width = (top - mean) / score_bins;
    Ball ball;
    if (!(width > 1e-30F)) return ball;
    std::fill(tallies_.begin(), tallies_.end(), Tally());
    for (int64_t i = 0; i < scores_.size; ++i)
        if (const float bin = (top - scores_[i]) / width; bin < score_bins)
            tallies_[static_cast<int64_t>(bin)].add(values_[i]);
    std::partial_sum(tallies_.begin(), tallies_.end(), tallies_.begin());
    for (const Tally &inside : tallies_) {
        const double evidence = (*evidence_)(inside);
        if (evidence > ball.evidence) ball = {0, evidence, 0, 0, inside};
    }
    const auto edge = [&](double count) { // where so many rows are inside
        const auto is_short = [&](const Tally &inside) { return inside.count < count; };
        return top - width * static_cast<float>(
                                 std::partition_point(tallies_.begin(), tallies_.end(), is_short) -
                                 tallies_.begin());
    };
    const double count = ball.rows.count;
    ball.threshold = (edge(count) - width + edge(count + 1)) / 2;
    ball.softness = std::max(edge(count / 2) - edge(2 * count), width) / 4;
    return ball;
}

// The seed was drawn for its loss, so it is no evidence, and is moved out.
void ClusterSearch::score_seed(int64_t seed, int64_t lane, int64_t lanes) {
    for (int64_t i = 0; i < scores_.size; ++i)
        scores_[i] = products_[i * lanes + lane] - squares_[i] / 2;
    scores_[seed] = *std::min_element(scores_.begin(), scores_.end());
}

void ClusterSearch::try_seeds(const Parallel &parallel) {
    const Span<int64_t> seeds =
        seeds_.slice(next_seed_, std::min(seeds_in_step, seed_count_ - next_seed_));
    for (int64_t k = 0; k < seeds.size; ++k)
        std::copy_n(points_[seeds[k]].data, points_.columns, directions_[k].data);
    project(directions_.slice(0, seeds.size), parallel);
    for (int64_t k = 0; k < seeds.size; ++k) {
        score_seed(seeds[k], k, seeds.size);
        Ball ball = best_ball();
        ball.seed = seeds[k];
        for (Ball &climber : climbers_)
            if (ball.evidence > climber.evidence) std::swap(ball, climber);
    }
    next_seed_ += seeds.size;
    climber_count_ = std::count_if(climbers_.begin(), climbers_.end(),
                                   [](const Ball &ball) { return ball.evidence > 0; });
}

// A row's weight rises by how much its loss adds to the chance that it is inside.
void ClusterSearch::reweigh() {
    const double usual = spread_->total().mean(), inner = ball_.rows.mean();
    // A ball of nothing but the highest loss would rule every other loss out.
    const double mean = usual + 0.98 * (inner - usual);
    const LossSpread::Rate rate = spread_->rate(mean);
    const auto odds = [&](int64_t i) { return (scores_[i] - ball_.threshold) / ball_.softness; };
    double size = 0, excess = 0;
    for (int64_t i = 0; i < scores_.size; ++i) {
        size += insides_[i] = logistic(odds(i));
        excess += insides_[i] * (values_[i] - usual);
    }
    excess = std::max(excess, 0.1 * size * (inner - usual));
    for (int64_t i = 0; i < scores_.size; ++i) {
        const auto central = static_cast<float>(insides_[i] * (values_[i] - usual) / excess);
        const auto by_loss = static_cast<float>(rate.value + rate.slope * (values_[i] - mean));
        const auto rise = static_cast<float>((logistic(odds(i) + by_loss) - insides_[i]) / size);
        weights_[i] =
            stride_ <= centring_strides
                ? central
                : weights_[i] + pull_to_centre * (central - weights_[i]) + stride_length * rise;
    }
}

void ClusterSearch::climb(const Parallel &parallel) {
    const Span<float> direction = directions_[0];
    float curve = 1;
    if (stride_ == 0) {
        const int64_t seed = climbers_[climbed_].seed;
        std::copy_n(points_[seed].data, direction.size, direction.data);
        project(directions_.slice(0, 1), parallel);
        score_seed(seed, 0, 1);
    } else {
        reweigh();
        std::fill(direction.begin(), direction.end(), 0.0F);
        for (int64_t i = 0; i < points_.rows; ++i) add_scaled(weights_[i], points_[i], direction);
        // A plane already cuts a ball from points of length 1.
        curve = space_.distance() == EVENLY_DISTANCE_COSINE
                    ? 0
                    : std::max(std::accumulate(weights_.begin(), weights_.end(), 0.0F), 0.0F);
        project(directions_.slice(0, 1), parallel);
        for (int64_t i = 0; i < scores_.size; ++i)
            scores_[i] = products_[i] - (curve / 2 + weights_[i]) * squares_[i];
    }
    ball_ = best_ball();
    if (ball_.evidence > best_.evidence) {
        best_ = ball_;
        best_curve_ = curve;
        std::copy(direction.begin(), direction.end(), best_direction_.begin());
        for (int64_t i = 0; i < scores_.size; ++i)
            members_[i] = scores_[i] >= ball_.threshold ? BinnedColumn::in_cluster : 0;
    }
    if (++stride_ <= strides && ball_.evidence > 0) return;
    stride_ = 0;
    ++climbed_;
}

void ClusterSearch::step(const Parallel &parallel) {
    if (next_seed_ < seed_count_)
        try_seeds(parallel);
    else
        climb(parallel);
}

float ClusterSearch::depth(int64_t row, int64_t worker) const {
    const Span<float> point = scratch_[worker];
    space_.map(rows_, row, worker, point);
    add_scaled(-1.0F, centre_, point);
    return dot(point, best_direction_) - best_curve_ / 2 * dot(point, point) - best_.threshold;
}

} // namespace evenly
