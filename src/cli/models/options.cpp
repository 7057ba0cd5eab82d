#include "models/options.hpp"

#include "data/dataset.hpp"

#include <algorithm>
#include <map>

namespace evenly::cli {

const Flag model_flag = {"--model", "MODEL",
                         "Use this density model, from evenly fit, instead of fitting one to DATA",
                         Takes::model};
const Flag save_model_flag = {"--save-model", "MODEL",
                              "Also save the density model that was fitted", Takes::output};

namespace {

// Asked for once, since each start declares the flags of every command.
const std::vector<evenly_option_info> &described(int32_t job) {
    static std::map<int32_t, std::vector<evenly_option_info>> known;
    std::vector<evenly_option_info> &options = known[job];
    if (options.empty()) options = options_of(job);
    return options;
}

Flag flag_of(const evenly_option_info &option) {
    Flag flag = {concat("--", option.short_name), "", option.help, Takes::nothing};
    std::replace(flag.name.begin(), flag.name.end(), '_', '-');
    if (option.type == EVENLY_OPTION_SWITCH) return flag;
    flag.takes = Takes::value;
    if (option.initial != std::string_view("none"))
        flag.help += concat(" (default: ", option.initial, ")");
    if (option.type != EVENLY_OPTION_CHOICE)
        flag.placeholder = concat(option.type == EVENLY_OPTION_REAL ? "X" : "N",
                                  option.words != nullptr ? "|" : "");
    if (option.words != nullptr) flag.placeholder += option.words;
    return flag;
}

// Selection has every topic that another job's flags can conflict with.
FlagGroup flags_about(int32_t topics) { return option_flags("", EVENLY_JOB_SELECT, topics); }

} // namespace

FlagGroup option_flags(const std::string &title, int32_t job, int32_t topics) {
    FlagGroup group = {title, {}};
    for (const evenly_option_info &option : described(job))
        if ((option.topic & topics & ~EVENLY_TOPIC_HOST) != 0)
            group.flags.push_back(flag_of(option));
    return group;
}

Flag precision_flag() {
    for (const evenly_option_info &option : described(EVENLY_JOB_LOAD))
        if (option.name == std::string_view("precision")) return flag_of(option);
    throw Failure("the library has no option precision; upgrade it");
}

std::string word_for(const std::string &option, int32_t value, int32_t job) {
    std::string word;
    for (const evenly_option_info &info : described(job)) {
        std::istringstream words(info.name == option ? info.words : "");
        for (int32_t i = 0; i <= value && info.name == option; ++i) std::getline(words, word, '|');
    }
    return word;
}

std::vector<FlagGroup> with_shared_flags(std::vector<Flag> own, int32_t job, int32_t without) {
    const auto group = [&](const char *title, int32_t topics) {
        return option_flags(title, job, topics & ~without);
    };
    const auto takes_model = [](const Flag &flag) { return flag.name == model_flag.name; };
    if (std::any_of(own.begin(), own.end(), takes_model)) own.push_back(precision_flag());
    FlagGroup running = group("Running", EVENLY_TOPIC_RUNNING);
    running.flags.insert(running.flags.end(), {threads_flag, json_flag, quiet_flag});
    return {{"Options", std::move(own)},
            group("What to favour", EVENLY_TOPIC_WEIGHING),
            group("How to choose", EVENLY_TOPIC_SELECTING),
            group("What to keep", EVENLY_TOPIC_COLLECTING),
            group("How to compare the weightings", EVENLY_TOPIC_TUNING),
            data_flags(),
            group("Fitting a density model (advanced)", EVENLY_TOPIC_PRESET | fitting_topics),
            group("Turning densities into weights", EVENLY_TOPIC_WEIGHTS),
            text_flags(),
            running};
}

JobOptions options_for(const Job &job, int32_t kind, const Model *model, int32_t topics) {
    const Arguments &arguments = job.arguments;
    Settings settings;
    for (const evenly_option_info &option : described(kind)) {
        const Flag flag = flag_of(option);
        const bool is_switch = flag.takes == Takes::nothing, given = arguments.has(flag.name);
        if ((!given && !is_switch) || (option.topic & topics & ~EVENLY_TOPIC_HOST) == 0) continue;
        // A switch that is not given is off, whatever the library would choose.
        settings.emplace_back(flag.name, !is_switch ? arguments.text(flag.name)
                                         : given    ? "1"
                                                    : "0");
        // The library also takes the negative number that a word stands for.
        if (starts_with(settings.back().second, "-"))
            throw UsageError(
                concat(flag.name, " is ", settings.back().second, "; it must be ", option.range));
    }
    try {
        JobOptions options(kind, settings, model != nullptr ? model->handle() : nullptr);
        options.fit.threads = job.threads();
        if (options.fit.reducer == EVENLY_REDUCE_NONE)
            arguments.refuse(Names{"--units", "--dimensions"}, "without a reducer");
        if (options.fit.held_out_fraction == 0)
            arguments.refuse(Names{"--patience"}, "with --held-out 0");
        if (!has_labels(arguments)) arguments.refuse(Names{"--label-rule"}, "without labels");
        return options;
    } catch (const Error &error) {
        throw UsageError(error.what());
    }
}

bool has_topic(const Arguments &arguments, int32_t topics) {
    return arguments.has_any(flags_about(topics));
}

void refuse_topic(const Arguments &arguments, int32_t topics, std::string_view when) {
    arguments.refuse(flags_about(topics), when);
}

} // namespace evenly::cli
