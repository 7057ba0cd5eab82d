#include "stream/collector.hpp"

#include "models/options.hpp"

#include <unistd.h>

namespace evenly::cli {
namespace {

std::optional<Model> open_model(Job &job) {
    const Arguments &arguments = job.arguments;
    if (!arguments.has("--model")) return {};
    arguments.refuse(Names{"--classes"}, "with --model");
    Model model = open_saved_model(job, false);
    require_labels(arguments, model);
    if (model.info().classes > 0)
        arguments.refuse(Names{"--tau", "--cap-quantile", "--preset"},
                         "on a model with classes, which brings its own weights");
    return model;
}

} // namespace

CollectorStart::CollectorStart(Job &job)
    : model_(open_model(job)),
      options_(options_for(job, EVENLY_JOB_COLLECT, model_ ? &*model_ : nullptr)) {
    const Arguments &arguments = job.arguments;
    if (arguments.has("--keep") && options_.collector.keep == 0)
        throw UsageError("--keep must be 1 or more; to keep a share of the rows, give --rate");
    if (model_) classes_ = model_->classes();
    if (arguments.has("--state")) {
        const std::string &path = arguments.text("--state");
        if (is_pipe(path))
            throw UsageError("--state is read and then written, so it must be a file");
        lock_.emplace(path);
        if (access(path.c_str(), F_OK) == 0) resume(job, path);
    }
    if (model_ && !resumed_)
        collector_ = about(arguments.text("--model"),
                           [&] { return Collector(*model_, options_.collector); });
}

Collector CollectorStart::load(Bytes state) const {
    return model_ ? Collector::load(state, *model_) : Collector::load(state);
}

void CollectorStart::resume(Job &job, const std::string &path) {
    const SharedBytes file = job.inputs.open(path).whole();
    const Collector &collector = collector_.emplace(about(path, [&] { return load(file.bytes); }));
    const evenly_collector_info state = collector.info();
    if (state.slots != options_.collector.keep)
        throw Failure(concat(path, " was started with ",
                             state.slots > 0 ? concat("--keep ", state.slots) : "--rate",
                             "; give the same, or a new --state"));
    std::optional<Attachment> attached =
        Attachment::read(describe_state(file.bytes).attachment, path);
    if (!attached)
        throw Failure(concat(path, " holds another program's data, which a save would lose; go on ",
                             "with that program, or give a new --state"));
    held = std::move(*attached);
    if (Classes own = collector.classes(); !model_ && !own.names.empty()) {
        own.loose = true; // as when --classes listed them
        classes_ = std::move(own);
    }
    resumed_ = true;
    job.summary.remark(concat("Resumed from ", path, " at row ", state.rows, ", with the method, ",
                              "rate and other options that it was started with."));
    if (!job.arguments.has("--replay-from"))
        job.summary.remark("Every row of the input counts as new. If it brings earlier rows again, "
                           "give --replay-from.");
    if (job.arguments.has("--method") && state.method != options_.collector.method)
        job.summary.warn(concat(path, " goes on with its own method, ", method_name(state), "."));
}

std::optional<ColumnSet> CollectorStart::columns() const {
    return collector_ ? std::optional(collector_->columns()) : std::nullopt;
}

Collector &CollectorStart::begin(const Dataset &first) {
    const int32_t classes = first.classes.count;
    if (!collector_) {
        const detail::CStrings names(first.classes.names);
        FitOptions fitting = options_.fit;
        fitting.classes = classes;
        fitting.class_names = names.get();
        collector_.emplace(*first.table, options_.collector, fitting);
    }
    if (const int32_t known = collector_->info().classes; known != classes)
        throw Failure(concat(first.file, " has ", counted(classes, "class"),
                             " but the saved state has ", known,
                             "; give the same labels, or a new --state"));
    return *collector_;
}

Collector CollectorStart::copy() const { return load(collector_.value().save()); }

std::vector<evenly_decision> offer(Collector &collector, const Dataset &batch) {
    return collector.offer(
        batch.rows, batch.labels.empty() ? Labels() : Labels::from_class_numbers(batch.labels));
}

std::string method_name(const evenly_collector_info &info) {
    return info.method == EVENLY_COLLECT_COVER ? "cover" : "rare";
}

} // namespace evenly::cli
