// One run of one command: its arguments, threads, outputs and summary.
#pragma once

#include "blame.hpp"
#include "command.hpp"
#include "files/inputs.hpp"
#include "files/output.hpp"
#include "progress.hpp"
#include "summary.hpp"

#include <functional>

namespace evenly::cli {

extern const Flag threads_flag, json_flag, quiet_flag;

using StepHook = std::function<void(const evenly_progress &)>;

class Job {
  public:
    // Checks that every output can be written, and is neither an input nor another output.
    Job(const Command &command, const Arguments &given, Summary &told);
    Job(const Job &) = delete;
    Job &operator=(const Job &) = delete;
    ~Job() = default;

    const Arguments &arguments;
    Summary &summary;
    ProgressLine progress;
    Inputs inputs;

    // The output that a flag names. What is written to it replaces the file in `finish`.
    Output &output(const std::string &flag = "-o") { return outputs_.at(flag); }
    int32_t threads() const { return threads_; }
    uint64_t seed() const { return seed_; }
    const evenly_parallel *parallel();

    // Steps a job, such as a Fit, until it is done, and shows the progress.
    template <class Work> void run_steps(Work &work, const StepHook &after_step = {}) {
        for (evenly_progress state{}; state.done == 0;) {
            state = work.step(parallel());
            progress.show(state);
            if (after_step) after_step(state);
        }
    }

    // For a stream, whose end may be far off.
    void warn_now(const std::string &sentence);
    // The same for what may recur without end. JSON gets only the first hundred.
    void warn_each(const std::string &sentence);
    // Prints the summary, and only then puts the outputs in place.
    void finish();

  private:
    std::map<std::string, Output> outputs_;
    int32_t threads_;
    uint64_t seed_ = 0;
    std::optional<Pool> pool_;
};

// Whether results go to standard output, which leaves standard error for the summary.
bool writes_standard_output(const Command &command, const Arguments &arguments);

} // namespace evenly::cli
