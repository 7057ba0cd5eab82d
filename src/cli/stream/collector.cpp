#include "stream/collector.hpp"

#include "models/options.hpp"

#include <unistd.h>

namespace evenly::cli {

CollectorStart::CollectorStart(Job &job) : options_(options_for(job, EVENLY_JOB_COLLECT)) {
    const Arguments &arguments = job.arguments;
    if (arguments.has("--keep") && options_.collector.keep == 0)
        throw UsageError("--keep must be 1 or more; to keep a share of the rows, give --rate");
    if (arguments.has("--model")) {
        arguments.refuse(Names{"--classes"}, "with --model");
        model_ = open_saved_model(job, false);
        require_labels(arguments, *model_);
        if (model_->info().classes > 0)
            arguments.refuse(Names{"--tau", "--cap-quantile", "--preset"},
                             "on a model with classes, which brings its own weights");
    }
    if (arguments.has("--state") && is_pipe(arguments.text("--state")))
        throw UsageError("--state is read and then written, so it must be a file");
    if (arguments.has("--state") && access(arguments.text("--state").c_str(), F_OK) == 0)
        resume(job, arguments.text("--state"));
    else if (model_)
        collector_ = about(arguments.text("--model"),
                           [&] { return Collector(*model_, options_.collector); });
}

void CollectorStart::resume(Job &job, const std::string &path) {
    const SharedBytes file = job.inputs.open(path).whole();
    collector_ = about(path, [&] {
        return model_ ? Collector::load(file.bytes, *model_) : Collector::load(file.bytes);
    });
    const evenly_collector_info state = collector_->info();
    if (state.slots != options_.collector.keep)
        throw Failure(concat(path, " was started with ",
                             state.slots > 0 ? concat("--keep ", state.slots) : "--rate",
                             "; give the same, or a new --state"));
    job.summary.remark(concat("Resumed from ", path, " at row ", state.rows,
                              ", with the rate and other options that it was started with."));
}

std::optional<ColumnSet> CollectorStart::columns() const {
    return collector_ ? std::optional(collector_->columns()) : std::nullopt;
}

Collector &CollectorStart::begin(const Dataset &first) {
    const int32_t classes = options_.fit.classes = first.classes.count;
    if (!collector_) collector_.emplace(*first.table, options_.collector, options_.fit);
    if (const int32_t known = collector_->info().classes; known != classes)
        throw Failure(concat(first.file, " has ", counted(classes, "class"),
                             " but the saved state has ", known,
                             "; give the same labels, or a new --state"));
    return *collector_;
}

} // namespace evenly::cli
