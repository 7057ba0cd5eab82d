// One run of one command: its arguments, threads, outputs and summary.
#pragma once

#include "command.hpp"
#include "files/output.hpp"
#include "library.hpp"
#include "progress.hpp"
#include "summary.hpp"

#include <functional>

namespace evenly::cli {

extern const Flag threads_flag, seed_flag, json_flag, quiet_flag;
FlagGroup running_flags(); // those four

using StepHook = std::function<void(const evenly_progress &)>;

class Job {
  public:
    // Checks that every output can be written, and is neither an input nor another output.
    Job(const Command &command, const Arguments &given, Summary &told);
    Job(const Job &) = delete;
    Job &operator=(const Job &) = delete;
    ~Job();

    const Arguments &arguments;
    Summary &summary;
    ProgressLine progress;

    // The output that a flag names. What is written to it replaces the file in `finish`.
    Output &output(const std::string &flag = "-o") { return outputs_.at(flag); }
    int32_t threads() const { return threads_; }
    const evenly_parallel *parallel();

    // Calls `step` on the handle until it is done, and shows the progress.
    template <class Step, class Handle>
    void run_steps(Step step, Handle *handle, const StepHook &after_step = {}) {
        for (auto state = sized<evenly_progress>(); state.done == 0;) {
            call(step, handle, parallel(), &state);
            progress.show(state);
            if (after_step) after_step(state);
        }
    }

    // For a stream, whose end may be far off.
    void warn_now(const std::string &sentence);
    // Prints the summary, and only then puts the outputs in place.
    void finish();

  private:
    std::map<std::string, Output> outputs_;
    int32_t threads_;
    Memory pool_memory_;
    evenly_pool *pool_ = nullptr;
    evenly_parallel parallel_ = {};
};

// Whether results go to standard output, which leaves standard error for the summary.
bool writes_standard_output(const Command &command, const Arguments &arguments);

} // namespace evenly::cli
