#include "files/mapping.hpp"
#include "files/waiting.hpp"
#include "job.hpp"
#include "system/process.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

using namespace evenly::cli;

namespace {

constexpr int status_failure = 1;
constexpr int status_usage = 2;

struct Outcome {
    Summary summary;
    std::string help_command = "evenly --help";
    bool json = false;
    bool piped = false;
};

std::vector<Command> all_commands() {
    return {select_command(), collect_command(), weigh_command(),  audit_command(),
            merge_command(),  tune_command(),    risk_command(),   report_command(),
            bounds_command(), fit_command(),     score_command(),  transform_command(),
            sample_command(), info_command(),    convert_command()};
}

void run(const Names &words, Outcome &outcome) {
    const std::vector<Command> commands = all_commands();
    for (const Command &command : commands)
        if (!words.empty() && words[0] == command.name)
            outcome.help_command = concat("evenly ", command.name, " --help");
    const Request request = parse_command_line(commands, words);
    if (request.command == nullptr) {
        Output standard("-");
        standard.write(request.help);
        standard.finish();
        return;
    }
    outcome.piped = writes_standard_output(*request.command, request.arguments);
    Job job(*request.command, request.arguments, outcome.summary);
    try {
        request.command->run(job);
    } catch (const std::exception &) {
        job.inputs.check_for_damage();
        throw;
    }
    job.finish();
}

int fail(Outcome &outcome, int status, const std::string &message) {
    if (!outcome.json) outcome.summary.print_warnings();
    if (outcome.json) {
        Summary failed;
        failed.add({"error", ""}, message);
        failed.warn(outcome.summary.warnings());
        std::fputs(failed.json().c_str(), outcome.piped ? stderr : stdout);
        if (outcome.piped) return status;
    }
    std::fprintf(stderr, "evenly: error: %s\n", printable(message).c_str());
    if (status == status_usage) std::fprintf(stderr, "See '%s'.\n", outcome.help_command.c_str());
    return status;
}

int run_and_report(int argc, char **argv) {
    Outcome outcome;
    try {
        on_lost_mapping([&outcome](const std::string &message) {
            remove_drafts();
            fail(outcome, status_failure, message);
            std::fflush(stdout);
            std::_Exit(status_failure);
        });
        const Names words(argv + std::min(argc, 1), argv + argc);
        outcome.json = std::find(words.begin(), words.end(), "--json") != words.end();
        run(words, outcome);
        if (!outcome.json) outcome.summary.print_warnings();
        return 0;
    } catch (const UsageError &error) {
        return fail(outcome, status_usage, error.what());
    } catch (const evenly::Error &failure) {
        // A bad argument can only have come from a flag.
        const bool is_usage = failure.status() == EVENLY_BAD_ARGUMENT;
        return fail(outcome, is_usage ? status_usage : status_failure, failure.what());
    } catch (const std::bad_alloc &) {
        return fail(outcome, status_failure,
                    "out of memory; use a smaller model, or fewer rows or threads. A float32 .npy "
                    "file needs the least, as it is not copied");
    } catch (const std::exception &failure) {
        return fail(outcome, status_failure, failure.what());
    }
}

} // namespace

int main(int argc, char **argv) {
    evenly::cli::system::prepare_process();
    remove_drafts_on_signals();
    const int status = run_and_report(argc, argv);
    pass_on_signal();
    return status;
}
