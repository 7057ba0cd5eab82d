// The order of an audit: check the rows, split them, and bin those that are searched. Then each
// round finds a candidate, marks its rows and judges it. Last, the listed slices are described.
#include <utility>

#include "audit/job.hpp"
#include "risk/worst_case.hpp"

namespace evenly {
namespace {

using Phase = AuditJob::Phase;
using Trial = AuditJob::Trial;

constexpr int64_t step_rows = 8192;
constexpr int64_t least_searched = 4; // in a slice
constexpr int64_t most_tried_columns = 256;

void begin(AuditJob &job, Phase phase) {
    job.phase = phase;
    job.position = 0;
}

bool by_clusters(const AuditJob &job) { return job.summary.slice_by == EVENLY_BY_CLUSTERS; }

Random stream(const AuditJob &job, AuditJob::Stream name) {
    return Random(job.request.options.seed).stream(name);
}

template <class T> LossSpread spread_of(Span<T> values) {
    const auto [low, high] = std::minmax_element(values.begin(), values.end());
    LossSpread spread(*low, *high);
    for (const double value : values) spread.add(value);
    return spread;
}

// Shows the search the numbers, if they have been binned, or else the cluster.
void slice_by(AuditJob &job, int32_t by) {
    using Type = BinnedColumn::Type;
    const Attributes &attributes = job.request.attributes;
    job.summary.slice_by = by;
    for (int64_t j = 0; j < attributes.count(); ++j)
        if (attributes.kind(j) == EVENLY_KIND_NUMBER && job.columns[j].bin_count > 0)
            job.columns[j].type = by_clusters(job) ? Type::unused : Type::ordered;
    job.columns.end()[-1].type = by_clusters(job) ? Type::cluster : Type::unused;
    job.columns.end()[-1].bin_count = BinnedColumn::in_cluster + 1;
}

// Every set of so many rows is as likely to be searched as any other.
void split(AuditJob &job) {
    const Random random = stream(job, AuditJob::splitting);
    int64_t taken = 0;
    for (int64_t row = 0; row < job.marks.size; ++row) {
        const bool searched = random.below(row, job.marks.size - row) < job.searched.size - taken;
        job.marks[row] = searched ? AuditJob::searched_mark : 0;
        if (!searched) continue;
        job.scaled[taken] = job.losses.values[row];
        job.searched[taken++] = row;
    }
    job.scale = LossScale(job.scaled);
    for (int64_t i = 0; i < taken; ++i)
        job.scaled[i] = job.residuals[i] =
            static_cast<float>(job.scale(job.losses.values[job.searched[i]]));
    job.scaled_spread = spread_of(job.scaled);
}

// A cluster takes in every number, so a column of the losses cannot be passed over there.
Status choose_slicing(AuditJob &job, Error *error) {
    const int64_t columns = job.request.attributes.rows.columns;
    int32_t by = job.request.options.slice_by;
    if (by == EVENLY_BY_AUTO) {
        by = job.survey.looks_embedded() ? EVENLY_BY_CLUSTERS : EVENLY_BY_COLUMNS;
        if (by == EVENLY_BY_CLUSTERS && columns <= most_tried_columns) job.trial = Trial::columns;
    }
    for (int64_t j = 0; by == EVENLY_BY_CLUSTERS && j < columns; ++j)
        if (job.request.holds_losses(j))
            return fail_at(error, EVENLY_BAD_DATA, -1, j,
                           "column %lld holds the losses themselves; leave it out", lld(j));
    slice_by(job, job.trial == Trial::columns ? int32_t{EVENLY_BY_COLUMNS} : by);
    begin(job, Phase::bin);
    return EVENLY_OK;
}

void bin(AuditJob &job, const Parallel &parallel) {
    const Attributes &attributes = job.request.attributes;
    const int64_t count = std::min(parallel.threads(), attributes.count() - job.position);
    parallel.split(count, [&](int64_t worker, int64_t first, int64_t end) {
        for (int64_t j = job.position + first; j < job.position + end; ++j)
            if (attributes.kind(j) != EVENLY_KIND_NUMBER ||
                (!by_clusters(job) && !job.request.holds_losses(j)))
                job.binners[worker].bin(attributes, j, job.searched, job.columns[j]);
    });
    job.position += count;
    if (job.position == attributes.count())
        begin(job, by_clusters(job) ? Phase::place : Phase::round);
}

void start_search(AuditJob &job) {
    job.search.start(job.columns, job.residuals, job.evidence, job.request.options.conditions);
    begin(job, Phase::search);
}

void start_round(AuditJob &job) {
    // Until a slice is listed, each round may spend half of the chance of listing noise.
    const int32_t most_vain = job.summary.slices == 0 ? 2 : 3;
    const auto [low, high] = std::minmax_element(job.residuals.begin(), job.residuals.end());
    if (job.summary.slices == job.slices.size || job.vain_rounds == most_vain ||
        *high - *low < 1e-4F)
        return begin(job, Phase::tell);
    const auto least = static_cast<double>(job.request.options.min_rows) *
                       static_cast<double>(job.searched.size) / static_cast<double>(job.marks.size);
    job.spread = spread_of(job.residuals);
    job.evidence =
        EvidenceTable(job.spread, std::max(static_cast<int64_t>(std::ceil(least)), least_searched));
    ++job.rounds;
    ++job.vain_rounds;
    if (!by_clusters(job)) return start_search(job);
    job.clusters.start(job.residuals, job.spread, job.evidence,
                       stream(job, AuditJob::seeding).stream(job.rounds),
                       job.columns.end()[-1].bins);
    begin(job, Phase::cluster);
}

// Says whether the round was only a trial. Columns must win clearly, since those of embeddings mean
// nothing to a reader.
bool end_trial(AuditJob &job, double score) {
    constexpr double lead = 1.1, beyond_noise = 3;
    const Trial ended = std::exchange(job.trial, Trial::none);
    if (ended == Trial::columns) {
        job.columns_score = score;
        job.trial = Trial::clusters;
        slice_by(job, EVENLY_BY_CLUSTERS);
        begin(job, Phase::place);
    } else if (ended == Trial::clusters &&
               job.columns_score > lead * std::max(score, 0.0) + beyond_noise) {
        slice_by(job, EVENLY_BY_COLUMNS);
        begin(job, Phase::round);
    } else {
        return false;
    }
    job.vain_rounds = 0;
    return true;
}

void finish_search(AuditJob &job) {
    const Rule &rule = job.search.best();
    if (end_trial(job, rule.score)) return;
    if (!(rule.score > 0)) return begin(job, Phase::tell);
    const auto excess =
        static_cast<float>(rule.rows.mean() - (job.spread.total() - rule.rows).mean());
    for (int64_t i = 0; i < job.residuals.size; ++i)
        if (rule.holds(job.columns, i)) job.residuals[i] -= excess;
    begin(job, propose(job, rule) ? Phase::mark : Phase::round);
}

void mark(AuditJob &job, const Parallel &parallel) {
    const int64_t count = std::min(job.depths.size, job.marks.size - job.position);
    mark_candidate(job, job.position, count, parallel);
    job.position += count;
    if (job.position == job.marks.size) begin(job, Phase::judge);
}

void tell(AuditJob &job) {
    if (job.position == job.summary.slices) {
        word_finding(job);
        return begin(job, Phase::done);
    }
    Slice &slice = job.slices[job.position++];
    evenly_slice &told = slice.told;
    told.share = static_cast<double>(told.rows) / static_cast<double>(job.marks.size);
    told.gamma = -std::log(told.share);
    told.worst_case = find_worst_case(job.losses, told.gamma, {}).risk;
    told.examples = slice.examples.data();
    word_slice(job, slice);
}

Status advance(AuditJob &job, const Parallel &parallel, Error *error) {
    switch (job.phase) {
    case Phase::survey:
        EVENLY_TRY(job.survey.step(step_rows, parallel, error));
        if (job.survey.done()) begin(job, Phase::split);
        break;
    case Phase::split:
        split(job);
        return choose_slicing(job, error);
    case Phase::bin:
        bin(job, parallel);
        break;
    case Phase::place:
        job.clusters.prepare(job.survey, job.searched, job.request.dots, parallel);
        if (job.clusters.prepared()) begin(job, Phase::round);
        break;
    case Phase::round:
        start_round(job);
        break;
    case Phase::cluster:
        job.clusters.done() ? start_search(job) : job.clusters.step(parallel);
        break;
    case Phase::search:
        job.search.done() ? finish_search(job) : job.search.step(parallel);
        break;
    case Phase::mark:
        mark(job, parallel);
        break;
    case Phase::judge:
        if (confirm_candidate(job)) job.vain_rounds = 0;
        begin(job, Phase::round);
        break;
    case Phase::tell:
        tell(job);
        break;
    case Phase::done:
        break;
    }
    return EVENLY_OK;
}

} // namespace

bool AuditRequest::holds_losses(int64_t column) const {
    constexpr double rounding = 1e-6; // of a float32
    if (attributes.kind(column) != EVENLY_KIND_NUMBER) return false;
    bool varies = false;
    for (int64_t row = 0; row < losses.size; ++row) {
        if (!(std::fabs(attributes(row, column) - losses[row]) <=
              rounding * std::fabs(losses[row])))
            return false;
        varies |= losses[row] != losses[0];
    }
    return varies;
}

int32_t AuditJob::holder(int64_t row) const {
    for (int32_t number = 0; number < summary.slices; ++number)
        if ((marks[row] & slices[number].mark) != 0) return number;
    return -1;
}

Status step_audit(AuditJob &job, const Parallel &parallel, Error *error) {
    if (job.failure.status != EVENLY_OK ||
        advance(job, parallel.at_most(job.request.options.threads), &job.failure) != EVENLY_OK) {
        if (error != nullptr) *error = job.failure;
        return job.failure.status;
    }
    evenly_progress &progress = job.progress;
    progress.done = job.phase == Phase::done;
    if (job.phase > Phase::survey)
        progress.stage = progress.done != 0 ? EVENLY_STAGE_DONE : EVENLY_STAGE_SEARCH;
    // How many rounds there will be is not known.
    progress.fraction = progress.done != 0 ? 1 : job.rounds / (job.rounds + 4.0);
    return EVENLY_OK;
}

} // namespace evenly
