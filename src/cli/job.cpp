#include "job.hpp"

#include "data/lists.hpp"
#include "files/mapping.hpp"
#include "files/writers.hpp"

#include <algorithm>
#include <cstdio>
#include <sched.h>
#include <thread>

namespace evenly::cli {

const Flag threads_flag = {"--threads", "N", "Threads to use (default: the available cores)"};
const Flag json_flag = {"--json", "", "Print the summary as one JSON object", Takes::nothing};
const Flag quiet_flag = {"--quiet", "", "Print only warnings and errors", Takes::nothing};

namespace {

constexpr size_t most_listed_warnings = 100;

int32_t available_cores() {
    auto cores = static_cast<int32_t>(std::thread::hardware_concurrency());
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    return std::clamp(cores, 1, EVENLY_MAX_THREADS);
}

struct Path {
    Flag flag;
    std::string path;

    bool is_output() const {
        return flag.takes == Takes::output || flag.takes == Takes::text_output ||
               flag.takes == Takes::table_output;
    }
    // What "-" stands for, so that a redirected file is protected too.
    std::string file() const {
        return path != "-" ? path : is_output() ? "/dev/stdout" : "/dev/stdin";
    }
};

std::vector<Path> given_paths(const Command &command, const Arguments &arguments) {
    std::vector<Path> paths;
    for (const FlagGroup &group : command.groups) {
        for (const Flag &flag : group.flags) {
            const bool is_path = flag.takes != Takes::nothing && flag.takes != Takes::value &&
                                 flag.takes != Takes::list && flag.takes != Takes::values;
            if (!is_path || !arguments.has(flag.name)) continue;
            for (const std::string &text : arguments.texts(flag.name))
                paths.push_back(
                    {flag, flag.takes == Takes::column ? locate_list(text).file : text});
        }
    }
    return paths;
}

void check_apart(const Path &first, const Path &second) {
    if (first.flag.name == second.flag.name) return; // checked when their table is opened
    const std::string both = concat(first.flag.name, " and ", second.flag.name);
    if (first.path == "-" && second.path == "-" && first.is_output() == second.is_output())
        throw UsageError(concat(both, " cannot both be -"));
    if ((first.is_output() || second.is_output()) && same_file(first.file(), second.file()))
        throw UsageError(concat(both, " are the same file, ", first.path,
                                ", which would be overwritten; give the output another name"));
}

bool is_text_input(const Path &path) {
    return (path.flag.takes == Takes::table || path.flag.takes == Takes::column) &&
           !has_extension(path.path, ".npy") && !has_extension(path.path, ".parquet");
}

bool is_model(const Path &path) {
    return path.flag.takes == Takes::model || path.flag.placeholder == "MODEL";
}

} // namespace

Job::Job(const Command &command, const Arguments &given, Summary &told)
    : arguments(given), summary(told), progress(!given.has("--quiet")),
      threads_(given.integer("--threads", 1, EVENLY_MAX_THREADS).value_or(available_cores())) {
    if (given.has("--seed"))
        seed_ = JobOptions(EVENLY_JOB_FIT, {{"--seed", given.text("--seed")}}).fit.seed;
    const std::vector<Path> paths = given_paths(command, arguments);
    for (size_t i = 0; i < paths.size(); ++i)
        for (size_t j = 0; j < i; ++j) check_apart(paths[j], paths[i]);
    if (std::none_of(paths.begin(), paths.end(), is_text_input))
        arguments.refuse(text_flags(), "without a text file to read");
    if (std::none_of(paths.begin(), paths.end(), is_model))
        arguments.refuse(Names{"--precision"}, "without a model to load or save");
    for (const Path &path : paths) {
        if (!path.is_output()) continue;
        const Output &opened = outputs_.try_emplace(path.flag.name, path.path).first->second;
        if (path.flag.takes == Takes::table_output) check_table_extension(opened);
        if (path.flag.takes != Takes::output && is_parquet(opened)) require_parquet(path.path);
        if (path.flag.takes == Takes::text_output && has_extension(path.path, ".npy"))
            throw UsageError(
                concat(path.flag.name, " writes text; end its name in .csv or .parquet"));
    }
}

const evenly_parallel *Job::parallel() {
    if (threads_ == 1) return nullptr;
    if (!pool_) pool_.emplace(threads_);
    return *pool_;
}

void Job::warn_now(const std::string &sentence) {
    summary.warn(sentence);
    progress.clear();
    if (!arguments.has("--json")) summary.print_warnings();
}

void Job::warn_each(const std::string &sentence) {
    if (arguments.has("--json")) {
        if (summary.warnings().size() < most_listed_warnings) summary.warn(sentence);
        return;
    }
    progress.clear();
    summary.print_warnings();
    print_warning(sentence);
}

void Job::finish() {
    check_mapped_files();
    progress.clear();
    Names written;
    bool piped = false;
    for (auto &[flag, file] : outputs_) {
        file.finish();
        piped = piped || file.is_standard_output();
        if (!file.is_stream()) written.push_back(file.path());
    }
    if (!written.empty()) summary.add({"written", "written"}, written);

    const bool as_json = arguments.has("--json");
    const std::string text = as_json                    ? summary.json()
                             : arguments.has("--quiet") ? ""
                                                        : summary.text();
    if (piped) {
        std::fputs(text.c_str(), stderr);
    } else if (!text.empty()) {
        Output standard("-");
        standard.write(text);
        standard.finish();
    }
    for (auto &[flag, file] : outputs_) file.commit();
}

bool writes_standard_output(const Command &command, const Arguments &arguments) {
    const std::vector<Path> paths = given_paths(command, arguments);
    return std::any_of(paths.begin(), paths.end(), [](const Path &path) {
        return path.is_output() && path.file() == "/dev/stdout";
    });
}

} // namespace evenly::cli
