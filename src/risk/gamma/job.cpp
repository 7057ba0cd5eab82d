#include "risk/gamma/job.hpp"

#include "evenly/selection.h"
#include "naming/kinds.hpp"

namespace evenly {
namespace {

using Phase = ComparisonJob::Phase;

constexpr int64_t usual_rows = 12288, least_usual_rows = 2048, most_rows = 1 << 20;
constexpr double usual_columns = 400; // with more, fewer rows keep the neighbours' search as short
constexpr int64_t values_per_step = 1 << 18;
constexpr int64_t score_count = LinearScores::count + TreeScores::count + NeighbourScores::count;
static_assert(score_count <= Blend::most_scores);

constexpr double few_rows = 200;
// A group that stands apart with this share of the compared rows leaves no gamma. A smaller one, or
// the thin end of the compared rows, gets a caution.
constexpr double least_uncovered = 0.01;

void layout_space(Arena &arena, ComparisonJob &job) {
    const MatrixView pooled = job.pool.view();
    const int64_t dimensions = Space::dimensions(pooled);
    job.survey = ColumnSurvey::layout(arena, pooled, pooled, 1);
    job.space = Space::layout(arena, pooled, 1);
    job.points = {arena.take_aligned<float>(times(pooled.rows, dimensions)), pooled.rows,
                  dimensions};
    job.linear = LinearScores::layout(arena, dimensions);
}

void conclude(ComparisonJob &job) {
    const RowPool &pool = job.pool;
    evenly_gamma_estimate &estimate = job.estimate;
    // Scattered far rows show in their distances, and a group in the score that it is given.
    const Outside by_distance = find_outside(rank(pool, job.remoteness, job.tiers), pool);
    const Span<Tier> tiers = rank(pool, job.blended, job.tiers);
    const Outside by_score = find_outside(tiers, pool);
    const bool uncovered = (by_distance.apart && by_distance.share >= least_uncovered) ||
                           (by_score.apart && by_score.share >= least_uncovered);
    const Divergence found = find_divergence(tiers, pool, job.blend.used());

    estimate.kind = EVENLY_RISK_LOWER_ESTIMATE;
    estimate.gamma = uncovered ? HUGE_VAL : found.value;
    estimate.standard_error = uncovered ? NAN : found.standard_error;
    estimate.outside_share = std::max(by_distance.share, by_score.share);
    estimate.rows = pool.count(false);
    estimate.compared_rows = pool.count(true);
    const bool differ = estimate.gamma > 2 * found.standard_error;
    estimate.column = differ ? job.trees.leading_column(job.binned) : -1;
    if (uncovered)
        estimate.cautions |= EVENLY_RISK_NO_GAMMA;
    else if (estimate.outside_share > 0)
        estimate.cautions |= EVENLY_RISK_SOME_OUTSIDE;
    if (!uncovered && std::min(pool.mass(false), pool.mass(true)) < few_rows)
        estimate.cautions |= EVENLY_RISK_FEW_ROWS;
}

double share(int64_t done, int64_t total) {
    return static_cast<double>(done) / static_cast<double>(total);
}

// Calls `visit` on the next `count` of `total` items, and returns the share that is done.
template <class Visit> double next_run(int64_t step, int64_t count, int64_t total, Visit visit) {
    for (int64_t i = step * count; i < std::min(total, (step + 1) * count); ++i) visit(i);
    return share((step + 1) * count, total);
}

// `done` gets the share of the phase that is; from 1 on it is over.
Status advance(ComparisonJob &job, const Parallel &parallel, double &done, Error *error) {
    const RowPool &pool = job.pool;
    const int64_t step = job.position, rows = divide_up(values_per_step, pool.columns());
    switch (job.phase) {
    case Phase::draw:
        EVENLY_TRY(job.pool.step(rows, job.random, error));
        if (pool.done()) {
            Arena arena(job.space_memory.data, static_cast<size_t>(job.space_memory.size));
            layout_space(arena, job);
            done = 1;
        }
        break;
    case Phase::survey:
        EVENLY_TRY(job.survey.step(rows, {}, error));
        if (job.survey.done()) {
            job.space.start(job.survey, EVENLY_DISTANCE_TABLE, find_dots(EVENLY_KERNELS_AUTO));
            done = 1;
        }
        break;
    case Phase::space:
        job.space.step(rows);
        if (job.space.done()) done = 1;
        break;
    case Phase::place:
        done = next_run(step, rows, pool.size(),
                        [&](int64_t i) { job.space.map(pool.view(), i, 0, job.points[i]); });
        break;
    case Phase::bin:
        done =
            next_run(step, divide_up(values_per_step / 4, pool.size()), job.binned.features().size,
                     [&](int64_t feature) { job.binned.fill(feature, pool); });
        break;
    case Phase::linear:
        job.linear.step(step, pool, job.points, parallel, job.scores.slice(0, LinearScores::count));
        done = share(step + 1, LinearScores::steps);
        break;
    case Phase::trees:
        job.trees.step(step, pool, job.binned, parallel,
                       job.scores.slice(LinearScores::count, TreeScores::count));
        done = share(step + 1, TreeScores::steps);
        break;
    case Phase::neighbours:
        done = job.neighbours.step(
            step, pool, job.points, parallel,
            job.scores.slice(score_count - NeighbourScores::count, NeighbourScores::count),
            job.remoteness);
        break;
    case Phase::blend:
        job.blend.step(step, pool, job.scores, job.blended);
        done = share(step + 1, Blend::steps);
        if (done >= 1) conclude(job);
        break;
    case Phase::done:
        break;
    }
    return EVENLY_OK;
}

Status check_enough(int64_t rows, const char *which, Error *error) {
    if (rows >= EVENLY_LEAST_COMPARED) return EVENLY_OK;
    return fail(error, EVENLY_BAD_DATA,
                "too few rows to estimate gamma: %s has %lld, and needs at least %lld", which,
                lld(rows), lld(EVENLY_LEAST_COMPARED));
}

} // namespace

Status settle_comparison(ComparedSets &sets, int64_t &max_rows, Error *error) {
    const MatrixView &data = sets.data;
    if (sets.compared.columns != data.columns)
        return fail(error, EVENLY_BAD_DATA,
                    "the compared rows have %lld columns, but the data has %lld; give the same "
                    "columns",
                    lld(sets.compared.columns), lld(data.columns));
    EVENLY_TRY(check_kinds(sets.compared.schema, data.schema, "the data", error));
    if (sets.compared.schema.is_plain() && !data.schema.is_plain())
        sets.compared.schema = data.schema;
    EVENLY_TRY(check_enough(data.rows, "the data", error));
    EVENLY_TRY(check_enough(sets.compared.rows, "the compared set", error));
    if (max_rows != 0)
        return check_count(max_rows, 3 * EVENLY_LEAST_COMPARED, most_rows, "max_rows", error);
    const double affordable =
        usual_rows * std::sqrt(usual_columns / static_cast<double>(data.columns));
    max_rows = std::clamp(static_cast<int64_t>(affordable), least_usual_rows, usual_rows);
    return EVENLY_OK;
}

ComparisonJob *layout_comparison(Arena &arena, const ComparedSets &sets, int64_t max_rows,
                                 uint64_t seed) {
    ComparisonJob job;
    job.tag = ComparisonJob::valid_tag;
    job.random = Random(seed);
    job.progress = {sizeof job.progress, 0, EVENLY_STAGE_CHECK, 0, 0, NAN, NAN};
    job.estimate.covers =
        sets.weights.empty() ? EVENLY_RISK_COVERS_SAMPLED : EVENLY_RISK_COVERS_REWEIGHTED;
    job.pool = RowPool::layout(arena, sets, max_rows);
    const int64_t rows = job.pool.size();
    Arena counter;
    layout_space(counter, job);
    job.space_memory = arena.take<uint8_t>(counter.needed());
    job.binned = BinnedColumns::layout(arena, job.pool.view());
    job.trees = TreeScores::layout(arena, rows, job.binned.features().size);
    job.neighbours = NeighbourScores::layout(arena, rows);
    job.scores = {arena.take<float>(score_count * rows), score_count, rows};
    job.remoteness = arena.take<float>(rows);
    job.blended = arena.take<double>(rows);
    job.tiers = arena.take<Tier>(rows);
    return arena.put(job);
}

Status step_comparison(ComparisonJob &job, const Parallel &parallel, Error *error) {
    double done = 0;
    if (job.failure.status != EVENLY_OK ||
        advance(job, parallel, done, &job.failure) != EVENLY_OK) {
        if (error != nullptr) *error = job.failure;
        return job.failure.status;
    }
    ++job.position;
    if (done >= 1) {
        job.phase = static_cast<Phase>(static_cast<int>(job.phase) + 1);
        job.position = 0;
        done = 0;
    }
    // Where each phase starts, as a share of the work.
    constexpr double starts[] = {0, 0.04, 0.07, 0.1, 0.12, 0.16, 0.2, 0.5, 0.98, 1, 1};
    const double *start = starts + static_cast<int>(job.phase);
    job.progress.fraction = start[0] + done * (start[1] - start[0]);
    job.progress.done = job.phase == Phase::done ? 1 : 0;
    job.progress.stage = job.phase == Phase::draw   ? EVENLY_STAGE_CHECK
                         : job.phase == Phase::done ? EVENLY_STAGE_DONE
                                                    : EVENLY_STAGE_COMPARE;
    return EVENLY_OK;
}

} // namespace evenly
