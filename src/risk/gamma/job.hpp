// An estimate of gamma in progress. Several simple models learn to tell the compared rows from the
// data, each row is scored by models that did not see it, and gamma is read from the blended score.
// What no model picks up is missed, so the estimate errs low; noise is not mistaken for a shift.
#pragma once

#include "evenly/comparison.h"
#include "risk/gamma/blend.hpp"
#include "risk/gamma/linear.hpp"
#include "risk/gamma/neighbours.hpp"
#include "risk/gamma/ranking.hpp"
#include "risk/gamma/trees.hpp"
#include "select/space.hpp"

namespace evenly {

struct ComparisonJob {
    static constexpr uint64_t valid_tag = 0x65766e67616d6d61U;

    enum class Phase { draw, survey, space, place, bin, linear, trees, neighbours, blend, done };

    uint64_t tag = 0;
    Phase phase = Phase::draw;
    int64_t position = 0; // within the phase
    Random random;
    evenly_progress progress{};
    Error failure{};

    RowPool pool;
    // The next two are laid out here once the pool is drawn, as rows of weight 0 make it smaller.
    Span<uint8_t> space_memory;
    ColumnSurvey survey;
    Space space;
    Dense<float> points;
    BinnedColumns binned;

    LinearScores linear;
    TreeScores trees;
    NeighbourScores neighbours;
    Blend blend;
    Dense<float> scores;
    Span<float> remoteness;
    Span<double> blended;
    Span<Tier> tiers;
    evenly_gamma_estimate estimate{};
};

// Checks that the sets can be compared, and settles a `max_rows` of 0.
[[nodiscard]] Status settle_comparison(ComparedSets &sets, int64_t &max_rows, Error *error);
// Null when counting.
ComparisonJob *layout_comparison(Arena &arena, const ComparedSets &sets, int64_t max_rows,
                                 uint64_t seed);
[[nodiscard]] Status step_comparison(ComparisonJob &job, const Parallel &parallel, Error *error);

} // namespace evenly
