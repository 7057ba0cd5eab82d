// Where an audit's memory goes, and the checks of the arrays beside its rows.
#include "audit/job.hpp"

namespace evenly {
namespace {

constexpr int64_t marked_in_step = 16384;

void layout_job(Arena &arena, AuditJob &job) {
    const AuditRequest &request = job.request;
    const Attributes &attributes = request.attributes;
    const MatrixView &rows = attributes.rows;
    const int64_t searched = request.searched_rows(), threads = request.options.threads;
    const int32_t by = request.options.slice_by;

    job.survey = ColumnSurvey::layout(arena, rows, rows, threads);
    job.marks = arena.take<uint32_t>(rows.rows);
    job.searched = arena.take<int64_t>(searched);
    job.scaled = arena.take<double>(searched);
    job.residuals = arena.take<float>(searched);
    job.binners = arena.take<Binner>(threads);
    for (int64_t i = 0; i < threads; ++i) {
        const Binner binner = Binner::layout(arena, attributes, searched);
        if (arena.placing()) job.binners[i] = binner;
    }
    job.columns = arena.take<BinnedColumn>(attributes.count() + 1);
    for (int64_t j = 0; j < job.columns.size; ++j) {
        BinnedColumn column;
        if (j == attributes.count())
            column.bins = arena.take<uint16_t>(searched);
        else if (by != EVENLY_BY_CLUSTERS || attributes.kind(j) != EVENLY_KIND_NUMBER)
            column = Binner::layout_column(arena, attributes, j, searched);
        if (arena.placing()) job.columns[j] = column;
    }
    job.search = RuleSearch::layout(arena, searched, job.columns.size, threads);
    if (by == EVENLY_BY_CLUSTERS || (by == EVENLY_BY_AUTO && ColumnSurvey::may_be_embedded(rows)))
        job.clusters = ClusterSearch::layout(arena, rows, searched, threads);
    job.depths = arena.take<float>(std::min(rows.rows, marked_in_step));
    job.slices = arena.take<Slice>(request.options.slices);
    job.text = arena.take<char>(job.slices.size * slice_text_size(request));
}

struct JobLayout {
    const AuditRequest &request;
    AuditJob *placed = nullptr;

    void operator()(Arena &arena) {
        AuditJob counted;
        placed = arena.put(counted);
        AuditJob &job = arena.placing() ? *placed : counted;
        job.request = request;
        layout_job(arena, job);
    }
};

Status check_labels(const Attributes &attributes, Error *error) {
    for (int64_t row = 0; row < attributes.labels.size; ++row)
        if (const int32_t label = attributes.labels[row]; label < 0 || label >= attributes.classes)
            return fail_at(error, EVENLY_BAD_DATA, row, -1,
                           "row %lld has label %lld; labels are class numbers from 0 to %lld",
                           lld(row), lld(label), lld(attributes.classes - 1));
    return EVENLY_OK;
}

} // namespace

Status audit_size(const AuditRequest &request, size_t &size, Error *error) {
    return measure(JobLayout{request}, size, error);
}

Status start_audit(const AuditRequest &request, Span<uint8_t> memory, AuditJob *&job,
                   Error *error) {
    Losses losses;
    EVENLY_TRY(Losses::read(request.losses, {}, losses, error));
    EVENLY_TRY(check_labels(request.attributes, error));
    JobLayout layout{request};
    EVENLY_TRY(place(layout, memory.data, memory.size, "the audit's memory", error));
    job = layout.placed;
    job->losses = losses;
    job->progress = {sizeof job->progress, 0, EVENLY_STAGE_CHECK, 0, 0, NAN, NAN};
    job->summary.rows = request.rows();
    job->summary.confirming_rows = request.rows() - request.searched_rows();
    job->summary.loss = losses.mean;
    job->summary.confidence = request.options.confidence;
    job->tag = AuditJob::valid_tag;
    return EVENLY_OK;
}

} // namespace evenly
