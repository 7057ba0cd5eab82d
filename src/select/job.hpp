// A selection in progress. job_layout.cpp places it, job_steps.cpp runs it, job_choices.cpp makes
// the cover's choices, and job_results.cpp says what it kept.
#pragma once

#include "select/cover.hpp"
#include "select/coverage.hpp"
#include "select/density.hpp"

namespace evenly {

struct KeptRow {
    int64_t row;
    int64_t order;
    double stands_for;
    double weight;
    double rarity;
};

struct SelectionJob {
    static constexpr uint64_t valid_tag = 0x65766e73656c6563U;

    // A row that is not wanted gets this off its log-weight, which puts it behind all others.
    static constexpr double unwanted = 1e6;

    enum Stream : uint64_t { cutting = 100, choosing, comparing, forcing };

    // Rare goes from `weigh` straight to `gather`.
    enum class Phase {
        survey,
        check_in_hand,
        space,
        density,
        weigh,
        rules,
        group,
        place,
        cut,
        cover_in_hand,
        choose,
        move,
        gather,
        compare,
        done
    };

    Random stream(Stream name) const { return Random(request.fit_options.seed).stream(name); }

    uint64_t tag = 0;
    SelectionRequest request;
    Phase phase = Phase::survey;
    int64_t position = 0;   // within the phase
    uint64_t draw_seed = 0; // the request has the seed of everything else
    Progress progress{};
    Error failure{};

    ColumnSurvey survey;
    Space space;
    SelectionDensity density;
    Span<double> row_values;
    Span<uint64_t> in_hand_hashes; // for rare
    Span<double> log_weights;      // of every row, with its priority
    double largest_log_weight = 0;

    // For cover and sample.
    Points points, in_hand;
    Dense<float> placed; // a point for each thread
    Span<Block> classes;
    BlockCutter cutter;
    Block block; // the last one cut
    Turns turns;
    Cover cover;
    Rules rules;          // sample has none
    Span<int32_t> places; // of each row among the points, if there are rules

    // For sample and rare.
    Span<double> probabilities;
    Span<double> draw_scratch;

    Span<int64_t> rows; // those kept, for `coverage`
    Span<KeptRow> kept; // in the order that the caller asked for
    Coverage coverage;
    WeightSummary weights{};
    Span<double> class_shares;
};

// `request` is settled.
[[nodiscard]] Status selection_size(const SelectionRequest &request, size_t &size, Error *error);
[[nodiscard]] Status start_selection(const SelectionRequest &request, Memory memory,
                                     SelectionJob *&job, Error *error);
[[nodiscard]] Status step_selection(SelectionJob &job, const Parallel &parallel, Error *error);

float point_weight(const SelectionJob &job, int64_t row);
// Once every block is added.
void start_choices(SelectionJob &job);
[[nodiscard]] Status make_choices(SelectionJob &job, const Parallel &parallel, bool &done,
                                  Error *error);

// Sets `rows` and `kept`, and makes the draw of a method that has one.
void gather_kept(SelectionJob &job);
// After that, sets `weights` and `class_shares`.
void summarise_weights(SelectionJob &job);

// For a finished job.
evenly_selection_summary describe(const SelectionJob &job);
void explain(const SelectionJob &job, const evenly_explanation &explanation);

} // namespace evenly
