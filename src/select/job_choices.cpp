// The cover's choices and moves, under the rules.
#include <cmath>

#include "select/job.hpp"

namespace evenly {
namespace {

// Against the heaviest point. The first is for a wanted row, however light.
constexpr double least_wanted_weight = 1e-15, least_weight = 1e-35;

// What a row costs now, or 0 if it is not wanted.
double rank_of(const void *context, int64_t row) {
    const auto &job = *static_cast<const SelectionJob *>(context);
    const Point &point = job.points.points[job.places[row]];
    return point.weight < least_wanted_weight / 2 ? 0
                                                  : double{point.weight} * point.gap * point.gap;
}

// False once no block has anything to offer.
bool choose_freely(SelectionJob &job, const Parallel &parallel) {
    const int64_t block = job.turns.next();
    const Offer now = job.cover.current_offer(block);
    if (job.rules.any() && now.kind != job.turns.next_kind()) { // the rules have used it up
        job.turns.pass_on(now, 0);
        return true;
    }
    if (now.kind == Offer::Kind::nothing) return false;
    const int64_t point = job.cover.propose(block, parallel);
    if (const int64_t rows = job.rules.admit(job.points.rows[point]); rows > 0)
        job.turns.pass_on(job.cover.keep(point, parallel), rows);
    return true;
}

Status choose_once(SelectionJob &job, const Parallel &parallel, bool &done, Error *error) {
    Rules &rules = job.rules;
    for (int64_t row = rules.next_barred(); row >= 0; row = rules.next_barred())
        job.cover.bar(job.places[row]);
    int64_t row = rules.next_of_group();
    if (row < 0 && job.cover.chosen() < job.request.keep) {
        const Random random = job.stream(SelectionJob::forcing).stream(job.cover.chosen());
        EVENLY_TRY(rules.due(random, {rank_of, &job}, row, error));
        if (row < 0) done = !choose_freely(job, parallel);
        if (row >= 0 && rules.admit(row) == 0) row = -1;
    }
    if (row >= 0) job.cover.keep(job.places[row], parallel);
    done = done || job.cover.chosen() == job.request.keep;
    return EVENLY_OK;
}

} // namespace

float point_weight(const SelectionJob &job, int64_t row) {
    const double log_share = job.log_weights[row] - job.largest_log_weight;
    return static_cast<float>(log_share < -SelectionJob::unwanted / 2
                                  ? least_weight
                                  : std::max(std::exp(log_share), least_wanted_weight));
}

void start_choices(SelectionJob &job) {
    job.turns.start();
    for (int64_t i = 0; i < job.places.size; ++i)
        job.places[job.points.rows[i]] = static_cast<int32_t>(i);
}

Status make_choices(SelectionJob &job, const Parallel &parallel, bool &done, Error *error) {
    for (int64_t budget = job.request.fit_options.step_rows; budget > 0 && !done;) {
        EVENLY_TRY(choose_once(job, parallel, done, error));
        budget -= job.cover.last_work();
    }
    if (!done) return EVENLY_OK;
    job.rows = job.rows.first(job.cover.chosen());
    job.kept = job.kept.first(job.cover.chosen());
    if (job.rules.bars()) { // barred rows cannot be kept, but a move should still serve them
        for (int64_t i = 0; i < job.points.size(); ++i)
            job.points.points[i].weight = point_weight(job, job.points.rows[i]);
        job.cover.sum_costs_again();
    }
    return job.rules.check_met(error);
}

} // namespace evenly
