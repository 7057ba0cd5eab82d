#include "stream/collector.hpp"

#include "models/options.hpp"

#include <unistd.h>

namespace evenly::cli {
namespace {

evenly_collector_options collector_options(const Arguments &arguments) {
    evenly_collector_options options;
    call(evenly_collector_options_init, sizeof options, &options);
    options.seed = arguments.seed();
    overlay(options.keep, arguments.integer("--keep", 1, EVENLY_MAX_SLOTS));
    overlay(options.rate, arguments.number("--rate", up_to_one));
    overlay(options.sample_rows,
            arguments.integer("--sample-rows", EVENLY_COLLECT_ROUND, EVENLY_MAX_SLOTS));
    if (chosen_preset(arguments) == EVENLY_PRESET_PAPER)
        options.tau = preset_weight_options(EVENLY_PRESET_PAPER).tau;
    overlay(options.tau, arguments.number("--tau", from_zero));
    overlay(options.cap_quantile, arguments.number("--cap-quantile", up_to_one));
    overlay(options.uniform_share, arguments.number("--uniform-share", zero_to_one));
    overlay(options.novel_share, arguments.number("--novel-share", up_to_one));
    overlay(options.false_alarm_rows, arguments.number("--false-alarm-rows", above_zero));
    if (arguments.has("--repeat-distance"))
        options.repeat_distance =
            arguments.text("--repeat-distance") == "none"
                ? -1
                : arguments.number("--repeat-distance", zero_to_one).value_or(0);
    return options;
}

} // namespace

FlagGroup collector_flags() {
    return {"Deciding",
            {{"--tau", "X", "Favour rows by density^-X (1 without a reducer, less with one)"},
             cap_flag,
             {"--uniform-share", "F", "The part of a row's weight that ignores its density (0.1)"},
             {"--novel-share", "F", "The share of the budget that strange rows may flood (0.25)"},
             {"--repeat-distance", "X|none", "Rows this near, in usual steps, are repeats (0.1)"},
             {"--false-alarm-rows", "N", "The mean run between false drift alarms (1e6)"}}};
}

Collector::Collector(Job &job)
    : job_(job), options_(collector_options(job.arguments)), fitting_(fit_options(job)) {
    const Arguments &arguments = job.arguments;
    if (arguments.has("--model")) {
        refuse_fitting(arguments, "with --model, which is fitted already");
        arguments.refuse(Names{"--classes"}, "with --model");
        model_ = Model::load(job);
        refuse_needless_labels(arguments, *model_);
        require_labels(arguments, *model_);
        if (model_->info().classes > 0)
            arguments.refuse(Names{"--tau", "--cap-quantile", "--preset"},
                             "on a model with classes, which brings its own weights");
    }
    if (arguments.has("--state") && is_pipe(arguments.text("--state")))
        throw UsageError("--state is read and then written, so it must be a file");
    if (arguments.has("--state") && access(arguments.text("--state").c_str(), F_OK) == 0) {
        resume(arguments.text("--state"));
    } else if (model_) {
        about(arguments.text("--model"), [&] {
            memory_ = Memory::for_call(evenly_collector_size, model_->handle(), &options_);
            call(evenly_collector_init, model_->handle(), &options_, memory_.data(), memory_.size(),
                 &handle_);
        });
    }
}

void Collector::resume(const std::string &path) {
    const SharedBytes file = Input::open(path).whole();
    const char *bytes = file.bytes.data();
    const size_t count = file.bytes.size();
    about(path, [&] {
        if (model_) {
            memory_ = Memory::for_call(evenly_collector_load_size, model_->handle(), bytes, count);
            call(evenly_collector_load, model_->handle(), bytes, count, memory_.data(),
                 memory_.size(), &handle_);
        } else {
            memory_ = Memory::for_call(evenly_collector_cold_load_size, bytes, count);
            call(evenly_collector_cold_load, bytes, count, memory_.data(), memory_.size(),
                 &handle_);
        }
    });
    const int64_t slots = info().slots;
    if (slots != options_.keep)
        throw Failure(concat(path, " was started with ",
                             slots > 0 ? concat("--keep ", slots) : "--rate",
                             "; give the same, or a new --state"));
    job_.summary.remark(concat("Resumed from ", path, " at row ", info().rows,
                               ", with the rate and other options that it was started with."));
}

void Collector::begin(const std::string &file, size_t columns, int32_t classes) {
    const auto width = static_cast<int32_t>(columns);
    if (handle_ == nullptr) {
        fitting_.classes = classes;
        memory_ = Memory::for_call(evenly_collector_cold_size, width, &options_, &fitting_);
        call(evenly_collector_cold_init, width, &options_, &fitting_, memory_.data(),
             memory_.size(), &handle_);
    }
    const evenly_collector_info state = info();
    if (state.columns != width || state.classes != classes)
        throw Failure(concat(file, " has ", counted(width, "column"), " and ",
                             counted(classes, "class"), " but the saved state has ", state.columns,
                             " and ", state.classes,
                             "; give the same columns and labels, or a new --state"));
}

evenly_collector_info Collector::info() const {
    auto description = sized<evenly_collector_info>();
    call(evenly_collector_describe, handle_, &description);
    return description;
}

std::vector<evenly_decision> Collector::offer(const Matrix &rows, const int32_t *labels) {
    std::vector<evenly_decision> decisions(rows.rows());
    call(evenly_collector_offer, handle_, &rows.view, labels, decisions.data());
    return decisions;
}

void Collector::refit() {
    if (info().fit_pending == 0) return;
    try {
        for (auto progress = sized<evenly_progress>(); progress.done == 0;)
            call(evenly_collector_step, handle_, job_.parallel(), &progress);
    } catch (const LibraryFailure &failure) {
        if (failure.error.status != EVENLY_BAD_DATA) throw;
        job_.summary.warn(
            concat("A refit failed, and the collector went on without it: ", failure.what()));
    }
}

void Collector::read(std::vector<int64_t> &rows, std::vector<double> &probabilities) const {
    const int64_t kept = info().kept;
    rows.resize(kept);
    probabilities.resize(kept);
    call(evenly_collector_read, handle_, kept, data_or_null(rows), data_or_null(probabilities));
}

void Collector::save(Output &output) const {
    const Memory bytes = Memory::for_call(evenly_collector_save_size, handle_);
    call(evenly_collector_save, handle_, bytes.data(), bytes.size());
    output.write(bytes.bytes());
}

} // namespace evenly::cli
