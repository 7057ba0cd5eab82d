// The order of a selection: survey the columns, fit the distance and any density, and weigh the
// rows. Cover and sample then place the points, cut them into blocks, choose, and move the choices.
#include <cmath>

#include "select/job.hpp"

#include "base/sort.hpp"

namespace evenly {
namespace {

using Phase = SelectionJob::Phase;

void begin(SelectionJob &job, Phase phase) {
    job.phase = phase;
    job.position = 0;
}

// The next of `total` items for a step, which the job then counts as done.
Range take(SelectionJob &job, int64_t total) {
    const Range range{job.position,
                      std::min(total, job.position + job.request.fit_options.step_rows)};
    job.position = range.end;
    return range;
}

Status check_in_hand(SelectionJob &job, Error *error) {
    const SelectionRequest &request = job.request;
    const Range range = take(job, request.have.rows);
    for (int64_t row = range.first; row < range.end; ++row) {
        EVENLY_TRY(check_other_row(request.have, row, "the rows in hand", job.row_values, error));
        if (!request.covers()) job.in_hand_hashes[row] = hash_row(job.row_values);
    }
    if (range.end < request.have.rows) return EVENLY_OK;
    sort(job.in_hand_hashes);
    job.space.start(job.survey, request.options.distance, request.kernels->dots);
    begin(job, Phase::space);
    return EVENLY_OK;
}

double log_weight_of(const SelectionJob &job, int64_t row) {
    const SelectionRequest &request = job.request;
    double log_weight = request.weighs_by_density ? job.density.log_weight(row) : 0;
    // Junk lies so far out that cover would keep it at any ordinary weight.
    bool wanted = !(request.covers() && request.weighs_by_density && job.density.is_junk(row));
    if (!request.priority.empty()) {
        wanted = wanted && request.priority[row] > 0;
        if (request.priority[row] > 0) log_weight += std::log(request.priority[row]);
    }
    if (!job.in_hand_hashes.empty()) {
        request.rows.read(row, job.row_values);
        wanted = wanted && !std::binary_search(job.in_hand_hashes.begin(), job.in_hand_hashes.end(),
                                               hash_row(job.row_values));
    }
    return wanted ? log_weight : log_weight - SelectionJob::unwanted;
}

void weigh(SelectionJob &job) {
    const Range range = take(job, job.log_weights.size);
    if (range.first == 0) job.largest_log_weight = -HUGE_VAL;
    for (int64_t row = range.first; row < range.end; ++row) {
        job.log_weights[row] = log_weight_of(job, row);
        job.largest_log_weight = std::max(job.largest_log_weight, job.log_weights[row]);
    }
    if (range.end == job.log_weights.size)
        begin(job, job.request.covers() && job.request.keep > 0 ? Phase::rules : Phase::gather);
}

// Sorts row numbers by class, and sets that `range` of each class. Rows of class -1 go last.
void sort_by_class(Labels labels, Span<int64_t> rows, Span<Block> classes, Range Block::*range) {
    for (Block &whole : classes) whole.*range = {0, labels.empty() ? rows.size : 0};
    for (const int32_t label : labels)
        if (label >= 0) ++(classes[label].*range).end;
    int64_t next = 0;
    for (Block &whole : classes.first(labels.empty() ? 0 : classes.size))
        whole.*range = {next, std::exchange(next, next + (whole.*range).end)};
    for (int64_t row = 0; row < rows.size; ++row)
        rows[labels.empty() || labels[row] < 0 ? next++ : (classes[labels[row]].*range).end++] =
            row;
}

void group(SelectionJob &job) {
    const SelectionRequest &request = job.request;
    for (int32_t label = 0; label < job.classes.size; ++label) job.classes[label].label = label;
    sort_by_class(request.labels, job.points.rows, job.classes, &Block::points);
    const auto present = std::count_if(job.classes.begin(), job.classes.end(),
                                       [](const Block &whole) { return whole.points.size() > 0; });
    // A class without a cell would have no chance.
    const bool as_one = request.options.method == EVENLY_METHOD_SAMPLE && request.keep < present;
    if (as_one) {
        job.classes = job.classes.first(1);
        job.classes[0].points = {0, job.points.size()};
    }
    sort_by_class(as_one ? Labels() : request.have_labels, job.in_hand.rows, job.classes,
                  &Block::in_hand);
    begin(job, Phase::place);
}

// The rows first, and then those in hand.
void place_points(SelectionJob &job, const Parallel &parallel) {
    const SelectionRequest &request = job.request;
    const int64_t total = job.points.size() + job.in_hand.size();
    const Range range = take(job, total);
    parallel.split(range.size(), [&](int64_t worker, int64_t first, int64_t end) {
        for (int64_t place = range.first + first; place < range.first + end; ++place) {
            const bool in_hand = place >= job.points.size();
            const Points &points = in_hand ? job.in_hand : job.points;
            const int64_t i = in_hand ? place - job.points.size() : place;
            const Span<float> point = job.placed[worker].first(points.dimensions());
            job.space.map(in_hand ? request.have : request.rows, points.rows[i], worker, point);
            points.points[i] = {0, 0, in_hand ? 0 : point_weight(job, points.rows[i])};
            points.set(i, point);
        }
    });
    if (range.end < total) return;
    job.cutter.start(job.points, job.in_hand, job.classes, request.keep, request.kernels->dots,
                     job.stream(SelectionJob::cutting));
    job.cover.start(request.rows, job.stream(SelectionJob::choosing));
    begin(job, Phase::cut);
}

void cut(SelectionJob &job, const Parallel &parallel) {
    for (int64_t budget = job.request.fit_options.step_rows; budget > 0 && !job.cutter.done();) {
        if (!job.cutter.step(budget, parallel, job.block)) continue;
        job.cover.add_block(job.block.points);
        return begin(job, Phase::cover_in_hand);
    }
    if (!job.cutter.done()) return;
    start_choices(job);
    begin(job, Phase::choose);
}

void cover_in_hand(SelectionJob &job, const Parallel &parallel) {
    const SelectionRequest &request = job.request;
    Range &left = job.block.in_hand;
    const int64_t affordable =
        8 * divide_up(request.fit_options.step_rows, job.block.points.size());
    const Range run{left.first, std::min(left.end, left.first + affordable)};
    if (run.size() > 0) job.cover.add_in_hand(job.in_hand, run, request.have, parallel);
    left.first = run.end;
    if (left.size() > 0) return;
    Offer offer = job.cover.first_offer();
    if (request.options.method == EVENLY_METHOD_SAMPLE) offer.kind = Offer::Kind::required;
    job.turns.add(job.block.label, job.classes[job.block.label].in_hand.size(), offer);
    begin(job, Phase::cut);
}

Status choose(SelectionJob &job, const Parallel &parallel, Error *error) {
    bool done = false;
    EVENLY_TRY(make_choices(job, parallel, done, error));
    job.position = job.cover.chosen();
    if (done) begin(job, job.rules.grouped() ? Phase::gather : Phase::move);
    return EVENLY_OK;
}

void move(SelectionJob &job, const Parallel &parallel) {
    job.cover.move(job.rules, job.request.fit_options.step_rows, parallel);
    job.position = job.cover.moves_made();
    if (job.position == job.cover.move_count()) begin(job, Phase::gather);
}

Status advance(SelectionJob &job, const Parallel &parallel, Progress &of_density, Error *error) {
    const int64_t budget = job.request.fit_options.step_rows;
    switch (job.phase) {
    case Phase::survey:
        EVENLY_TRY(job.survey.step(budget, parallel, error));
        if (job.survey.done()) begin(job, Phase::check_in_hand);
        break;
    case Phase::check_in_hand:
        return check_in_hand(job, error);
    case Phase::space:
        if (!job.space.done())
            job.space.step(budget);
        else
            begin(job, job.density.done() ? Phase::weigh : Phase::density);
        break;
    case Phase::density:
        EVENLY_TRY(job.density.step(parallel, of_density, error));
        if (job.density.done()) begin(job, Phase::weigh);
        break;
    case Phase::weigh:
        weigh(job);
        break;
    case Phase::rules:
        if (!job.rules.built())
            return job.rules.build(job.request, job.log_weights, -SelectionJob::unwanted / 2,
                                   error);
        begin(job, Phase::group);
        break;
    case Phase::group:
        group(job);
        break;
    case Phase::place:
        place_points(job, parallel);
        break;
    case Phase::cut:
        cut(job, parallel);
        break;
    case Phase::cover_in_hand:
        cover_in_hand(job, parallel);
        break;
    case Phase::choose:
        return choose(job, parallel, error);
    case Phase::move:
        move(job, parallel);
        break;
    case Phase::gather:
        gather_kept(job);
        summarise_weights(job);
        job.coverage.start(job.space, *job.request.kernels, job.rows,
                           Random(job.draw_seed).stream(SelectionJob::comparing));
        begin(job, Phase::compare);
        break;
    case Phase::compare:
        job.coverage.step(parallel);
        if (job.coverage.done()) begin(job, Phase::done);
        break;
    case Phase::done:
        break;
    }
    return EVENLY_OK;
}

// The density and the choosing share the middle of the work.
double fraction_done(const SelectionJob &job, double of_density) {
    const SelectionRequest &request = job.request;
    const double density_share = !request.has_density() ? 0 : request.covers() ? 0.5 : 1;
    const auto middle = [](double share) { return 0.05 + 0.9 * share; };
    if (job.phase < Phase::density) return 0;
    if (job.phase == Phase::density) return middle(density_share * of_density);
    if (job.phase < Phase::choose) return middle(density_share);
    if (job.phase > Phase::move) return job.phase == Phase::done ? 1 : middle(1);
    const auto part = [&](int64_t total) {
        return static_cast<double>(job.position) / static_cast<double>(total);
    };
    const double covered = job.phase == Phase::choose ? 0.6 * part(request.keep)
                                                      : 0.6 + 0.4 * part(job.cover.move_count());
    return middle(density_share + (1 - density_share) * covered);
}

} // namespace

Status step_selection(SelectionJob &job, const Parallel &parallel, Error *error) {
    Progress now = job.progress;
    now.fraction = 0;
    if (job.failure.status != EVENLY_OK ||
        advance(job, parallel.at_most(job.request.fit_options.threads), now, &job.failure) !=
            EVENLY_OK) {
        if (error != nullptr) *error = job.failure;
        return job.failure.status;
    }
    now.fraction = std::max(job.progress.fraction, fraction_done(job, now.fraction));
    now.done = job.phase == Phase::done;
    if (job.phase > Phase::density)
        now.stage = now.done != 0 ? EVENLY_STAGE_DONE : EVENLY_STAGE_SELECT;
    job.progress = now;
    return EVENLY_OK;
}

} // namespace evenly
