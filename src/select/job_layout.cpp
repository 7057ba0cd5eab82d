// Where a selection's memory goes, and the checks of the arrays beside its rows.
#include <cmath>

#include "select/job.hpp"

namespace evenly {
namespace {

void layout_covering(Arena &arena, SelectionJob &job) {
    const SelectionRequest &request = job.request;
    const int64_t rows = request.rows.rows, dimensions = Space::dimensions(request.rows);
    const int64_t classes = std::max<int64_t>(request.fit_options.classes, 1);
    const int64_t blocks = BlockCutter::most_blocks(classes, request.keep);
    const int64_t threads = request.fit_options.threads;
    job.points = Points::layout(arena, rows, dimensions, request.coordinates(), *request.kernels);
    job.in_hand = job.points.take_alike(arena, request.have.rows);
    const int64_t apart = round_up(dimensions, Arena::alignment); // threads share no cache line
    job.placed = {arena.take_aligned<float>(threads * apart), threads, apart};
    job.classes = arena.take<Block>(classes);
    job.cutter = BlockCutter::layout(arena, classes, request.keep, job.points, threads);
    job.turns = Turns::layout(arena, classes, blocks);
    job.cover = Cover::layout(arena, job.points, request.keep, blocks, threads);
    if (request.options.method == EVENLY_METHOD_COVER) job.rules = Rules::layout(arena, request);
    job.places = arena.take<int32_t>(job.rules.any() ? rows : 0);
}

void layout_job(Arena &arena, SelectionJob &job, int64_t fit_bytes) {
    const SelectionRequest &request = job.request;
    const int64_t rows = request.rows.rows;
    job.survey =
        ColumnSurvey::layout(arena, request.rows, request.typical, request.fit_options.threads);
    job.space = Space::layout(arena, request.rows, request.fit_options.threads);
    if (request.has_density()) job.density = SelectionDensity::layout(arena, request, fit_bytes);
    job.row_values = arena.take<double>(request.rows.columns);
    job.log_weights = arena.take<double>(rows);
    if (request.covers())
        layout_covering(arena, job);
    else
        job.in_hand_hashes = arena.take<uint64_t>(request.have.rows);
    if (request.options.method != EVENLY_METHOD_COVER) {
        job.probabilities = arena.take<double>(rows);
        job.draw_scratch = arena.take<double>(request.covers() ? 2 * request.keep : rows);
    }
    job.rows = arena.take<int64_t>(request.keep);
    job.class_shares = arena.take<double>(job.request.fit_options.classes);
    job.kept = arena.take<KeptRow>(request.keep);
    job.coverage = Coverage::layout(arena, request.rows, request.have, request.keep);
}

struct JobLayout {
    const SelectionRequest &request;
    FitSizes fit_sizes{};
    SelectionJob *placed = nullptr;

    Status size_fit(Error *error) {
        if (!request.has_density() || request.model != nullptr) return EVENLY_OK;
        return evenly::fit_sizes(request.rows, request.fit_options, request.fitter(), fit_sizes,
                                 error);
    }

    void operator()(Arena &arena) {
        SelectionJob counted;
        placed = arena.put(counted);
        SelectionJob &job = arena.placing() ? *placed : counted;
        job.request = request;
        layout_job(arena, job, fit_sizes.fit);
    }
};

Status check_priority(Span<const double> priority, Error *error) {
    for (int64_t row = 0; row < priority.size; ++row) {
        const double value = priority[row];
        if (value >= 0 && std::isfinite(value)) continue;
        return fail_at(error, EVENLY_BAD_DATA, row, -1,
                       "the priority of row %lld is %s; give a finite value of 0 or more", lld(row),
                       std::isnan(value) ? "NaN"
                       : value < 0       ? "negative"
                                         : "infinite");
    }
    return EVENLY_OK;
}

Status check_labels(Labels labels, int32_t least, int32_t classes, const char *where,
                    Error *error) {
    for (int64_t row = 0; row < labels.size; ++row)
        if (labels[row] < least || labels[row] >= classes)
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "row %lld%s has label %lld; labels are class numbers from %lld to %lld",
                           lld(row), where, lld(labels[row]), lld(least), lld(classes - 1));
    return EVENLY_OK;
}

} // namespace

Status selection_size(const SelectionRequest &request, size_t &size, Error *error) {
    JobLayout layout{request};
    EVENLY_TRY(layout.size_fit(error));
    return measure(layout, size, error);
}

Status start_selection(const SelectionRequest &request, Memory memory, SelectionJob *&job,
                       Error *error) {
    const int32_t classes = request.fit_options.classes;
    EVENLY_TRY(check_priority(request.priority, error));
    EVENLY_TRY(check_labels(request.labels, 0, classes, "", error));
    EVENLY_TRY(check_labels(request.have_labels, -1, classes, " in hand", error));
    JobLayout layout{request};
    EVENLY_TRY(layout.size_fit(error));
    EVENLY_TRY(place(layout, memory.data, memory.size, "the selection's memory", error));
    job = layout.placed;
    // So that the cells, and with them the probabilities, are the same for every seed.
    if (request.options.method == EVENLY_METHOD_SAMPLE) job->request.fit_options.seed = 0;
    if (request.has_density()) EVENLY_TRY(job->density.start(job->request, error));
    job->progress = {sizeof job->progress, 0, EVENLY_STAGE_CHECK, 0, 0, NAN, NAN};
    job->request.quotas = {}; // the rules have them
    job->request.group_column = nullptr;
    job->draw_seed = request.fit_options.seed;
    job->tag = SelectionJob::valid_tag;
    return EVENLY_OK;
}

} // namespace evenly
