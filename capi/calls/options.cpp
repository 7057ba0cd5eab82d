// Options by name.
#include "boundary.hpp"
#include "model/model.hpp"
#include "options/job.hpp"

using namespace evenly;

namespace {

Status check_job(int32_t job, Error *error) {
    if (JobOptions::is_job(job)) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT, "job is %lld; use an EVENLY_JOB_ value", lld(job));
}

template <class T> Status give(const T &options, T *out, Error *error) {
    return out != nullptr ? write_result(options, out, "a struct of options", error)
                          : Status{EVENLY_OK};
}

} // namespace

evenly_status evenly_options_set(const evenly_setting *settings, int64_t count,
                                 const evenly_job_options *options, evenly_error *error) {
    EVENLY_REQUIRE(options);
    evenly_job_options out{};
    EVENLY_TRY(read_options(options, out, "options", error));
    EVENLY_TRY(check_job(out.job, error));
    EVENLY_TRY(check_count(count, 0, INT32_MAX, "the number of settings", error));
    if (count > 0) EVENLY_REQUIRE(settings);
    for (const evenly_setting &setting : Span(settings, count)) {
        EVENLY_REQUIRE(setting.name);
        EVENLY_REQUIRE(setting.value);
    }
    const Model *model = nullptr;
    if (out.model != nullptr) EVENLY_TRY(open_handle(out.model, model, "model", error));
    JobOptions job(out.job);
    EVENLY_TRY(job.set({settings, count},
                       model != nullptr ? model->calibration.label_rule : job.weights.label_rule,
                       model != nullptr, error));
    EVENLY_TRY(give(job.fit, out.fit, error));
    EVENLY_TRY(give(job.weights, out.weights, error));
    EVENLY_TRY(give(job.selection, out.selection, error));
    EVENLY_TRY(give(job.collector, out.collector, error));
    EVENLY_TRY(give(job.tune, out.tune, error));
    EVENLY_TRY(give(job.risk, out.risk, error));
    EVENLY_TRY(give(job.audit, out.audit, error));
    EVENLY_TRY(give(job.weighing, out.weighing, error));
    return give(job.load, out.load, error);
}

int32_t evenly_option_count(int32_t job) {
    return JobOptions::is_job(job) ? JobOptions(job).count() : 0;
}

evenly_status evenly_option_describe(int32_t job, int32_t number, evenly_option_info *info,
                                     evenly_error *error) {
    EVENLY_TRY(check_job(job, error));
    const JobOptions options(job);
    if (number < 0 || number >= options.count())
        return fail(error, EVENLY_BAD_ARGUMENT, "there is no option %lld; use 0 to %lld",
                    lld(number), lld(options.count() - 1));
    return write_result(options.describe(number), info, "info", error);
}
