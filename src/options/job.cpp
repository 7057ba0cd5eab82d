#include "options/job.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/numbers.hpp"

namespace evenly {
namespace {

bool same_letter(char a, char b) { return (a == '-' ? '_' : a) == (b == '-' ? '_' : b); }

bool alike(Text a, Text b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), same_letter);
}

// It stops at the first difference, since listing a job's options compares each pair many times.
bool is_named(const char *given, const char *name) {
    if (name == nullptr) return false;
    while (*given == '-') ++given;
    for (; *name != '\0' && same_letter(*given, *name); ++name) ++given;
    return *given == '\0' && *name == '\0';
}

// Empty past the last.
Text word_at(const char *words, int64_t place) {
    for (; words != nullptr && place > 0; --place)
        if ((words = std::strchr(words, '|')) != nullptr) ++words;
    return {words, words != nullptr ? static_cast<int64_t>(std::strcspn(words, "|")) : 0};
}

std::optional<double> word_value(const OptionValues &values, Text word) {
    for (int64_t place = 0; !word_at(values.words, place).empty(); ++place)
        if (alike(word_at(values.words, place), word))
            return values.type == EVENLY_OPTION_CHOICE ? static_cast<double>(place)
                                                       : values.word_value;
    return {};
}

Status refuse(const Option &option, const char *name, Text value, Error *error) {
    char range[sizeof(evenly_option_info::range)];
    option.describe({range, sizeof range});
    return fail(error, EVENLY_BAD_ARGUMENT, "%s is \"%.*s\"; it must be %s", name,
                static_cast<int>(std::min<int64_t>(value.size, 60)), value.data, range);
}

// A double would lose a seed's last digits.
Status set_seed(const Option &option, void *options, const char *name, Text value, Error *error) {
    errno = 0;
    const uint64_t seed = std::strtoull(value.data, nullptr, 10);
    if (value.empty() || value.data[std::strspn(value.data, "0123456789")] != '\0' || errno != 0)
        return refuse(option, name, value, error);
    std::memcpy(static_cast<char *>(options) + option.field.offset, &seed, sizeof seed);
    return EVENLY_OK;
}

Status set_value(const Option &option, void *options, const char *name, Text value, Error *error) {
    if (option.field.storage == Storage::uint64)
        return set_seed(option, options, name, value, error);
    std::optional<double> number = word_value(option.values, value);
    if (!number && option.values.type != EVENLY_OPTION_CHOICE)
        if (const auto decimal = parse_decimal(value)) number = decimal->value;
    if (!number || (option.values.type != EVENLY_OPTION_REAL && *number != std::floor(*number)))
        return refuse(option, name, value, error);
    EVENLY_TRY(option.check(*number, name, error));
    option.set(options, *number);
    return EVENLY_OK;
}

} // namespace

// Where two structs have an option of one name, the first takes it.
template <class Options> void JobOptions::add(Options &options) {
    for (const Option &option : table_of<Options>()) {
        if (count_ == static_cast<int32_t>(entries_.size())) __builtin_trap();
        if (find(option.field.name) == nullptr) entries_[count_++] = {&option, &options};
    }
}

JobOptions::JobOptions(int32_t job) : job_(job) {
    const auto is = [job](auto... jobs) { return ((job == jobs) || ...); };
    if (!is(EVENLY_JOB_ASSESS, EVENLY_JOB_LOAD, EVENLY_JOB_AUDIT)) add(preset_);
    if (is(EVENLY_JOB_SELECT)) add(selection);
    if (is(EVENLY_JOB_COLLECT)) add(collector);
    if (is(EVENLY_JOB_TUNE)) add(tune);
    if (is(EVENLY_JOB_WEIGH)) add(weighing);
    const bool fits_weights = is(EVENLY_JOB_FIT, EVENLY_JOB_SELECT, EVENLY_JOB_WEIGH);
    if (fits_weights || is(EVENLY_JOB_COLLECT, EVENLY_JOB_TUNE)) add(fit);
    if (fits_weights || is(EVENLY_JOB_CALIBRATE)) add(weights);
    if (is(EVENLY_JOB_ASSESS)) add(risk);
    if (is(EVENLY_JOB_LOAD)) add(load);
    if (is(EVENLY_JOB_AUDIT)) add(audit);
    start_from(EVENLY_PRESET_DEFAULT);
}

void JobOptions::start_from(int32_t preset) {
    const bool selects = job_ == EVENLY_JOB_SELECT && preset == EVENLY_PRESET_DEFAULT;
    fit = selects ? selection_fit_defaults() : defaults<evenly_fit_options>(preset);
    weights = selects ? selection_weight_defaults() : defaults<evenly_weight_options>(preset);
    selection = defaults<evenly_selection_options>(preset);
    collector = defaults<evenly_collector_options>(preset);
    tune = defaults<evenly_tune_options>(preset);
    tune.shortcut = 1; // the struct's own default is for callers from before there was one
    weighing = defaults<evenly_weighing_options>(preset);
    risk = defaults<evenly_risk_options>(preset);
    load = defaults<evenly_load_options>(preset);
    audit = defaults<evenly_audit_options>(preset);
}

const JobOptions::Entry *JobOptions::find(const char *name) const {
    for (const Entry &entry : Span(entries_.data(), count_))
        if (is_named(name, entry.option->field.name) || is_named(name, entry.option->short_name))
            return &entry;
    return nullptr;
}

// Suggests the name that starts most like it.
Status JobOptions::unknown(const char *name, Error *error) const {
    const Text given = text_of(name);
    const char *nearest = nullptr;
    int64_t longest = 2;
    for (const Entry &entry : Span(entries_.data(), count_)) {
        const Text known = text_of(entry.option->field.name);
        const int64_t shared =
            std::mismatch(given.begin(), given.end(), known.begin(), known.end()).first - name;
        if (shared > longest) nearest = known.data;
        longest = std::max(longest, shared);
    }
    if (nearest == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "unknown option %.60s", name);
    return fail(error, EVENLY_BAD_ARGUMENT, "unknown option %.60s; did you mean %s?", name,
                nearest);
}

Status JobOptions::set_one(const evenly_setting &setting, Error *error) {
    const Entry *entry = find(setting.name);
    if (entry == nullptr) return unknown(setting.name, error);
    Text value = text_of(setting.value);
    if (entry == find("reducer") &&
        (std::strncmp(value.data, "pca:", 4) == 0 || std::strncmp(value.data, "umap:", 5) == 0)) {
        const char *size = std::strchr(value.data, ':') + 1;
        value.size = size - 1 - value.data;
        Option dimensions = *find("dimensions")->option;
        dimensions.values.words = nullptr;
        char name[64];
        std::snprintf(name, sizeof name, "K in %.40s %.*s:K", setting.name,
                      static_cast<int>(value.size), value.data);
        EVENLY_TRY(set_value(dimensions, &fit, name, text_of(size), error));
    }
    return set_value(*entry->option, entry->options, setting.name, value, error);
}

// A caller from before there was cover gets rare if it names an option of that, and otherwise
// densities, in case it reads them.
Status JobOptions::choose_collector(Span<const evenly_setting> settings, bool has_model,
                                    Error *error) {
    const char *of_rare = nullptr, *of_models = nullptr, *of_cover = nullptr;
    bool knows_cover = false;
    for (const evenly_setting &setting : settings) {
        const Entry &entry = *find(setting.name);
        const auto is = [&](auto... names) { return (is_named(setting.name, names) || ...); };
        if (is("tau", "cap_quantile", "novel_share")) of_rare = setting.name;
        if (is("window", "memory_rows", "settle_rows")) of_cover = setting.name;
        if ((entry.option->topic & (EVENLY_TOPIC_DENSITY | EVENLY_TOPIC_PRESET)) != 0)
            of_models = setting.name;
        knows_cover = knows_cover ||
                      (entry.options == &collector &&
                       entry.option->field.offset >= offsetof(evenly_collector_options, method));
    }
    const bool wants_rare =
        of_rare != nullptr || has_model || (of_models != nullptr && collector.densities == 0);
    if (collector.method == EVENLY_COLLECT_AUTO)
        collector.method =
            wants_rare && of_cover == nullptr ? EVENLY_COLLECT_RARE : EVENLY_COLLECT_COVER;
    const bool covers = collector.method == EVENLY_COLLECT_COVER;
    if (covers && !knows_cover) collector.densities = 1;
    if (const char *unused = covers ? of_rare : of_cover)
        return fail(error, EVENLY_BAD_ARGUMENT, "%s has no use under the method %s", unused,
                    covers ? "cover" : "rare");
    if (covers && of_models != nullptr && collector.densities == 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "%s has no use under the method cover, which fits no model without densities",
                    of_models);
    return EVENLY_OK;
}

Status JobOptions::check_weighing(Span<const evenly_setting> settings, Error *error) const {
    const bool shortcut = weighing.method == EVENLY_WEIGH_SHORTCUT;
    for (const evenly_setting &setting : settings) {
        const Entry &entry = *find(setting.name);
        const auto is = [&](auto... names) { return ((&entry == find(names)) || ...); };
        const bool is_off = entry.option->values.type == EVENLY_OPTION_SWITCH &&
                            entry.option->get(entry.options) == 0;
        const bool is_default = is("preset") && preset_.preset == EVENLY_PRESET_DEFAULT;
        if (is_off || is_default || is("method", "units") ||
            (entry.option->topic & (EVENLY_TOPIC_RUNNING | EVENLY_TOPIC_HOST)) != 0)
            continue;
        if (shortcut != is("assume_shortcut", "probe_dimensions", "probe_rows"))
            return fail(error, EVENLY_BAD_ARGUMENT, "%s has no use under the method %s",
                        setting.name, shortcut ? "shortcut" : "density");
        if (weighing.regression != 0 && is("label_rule", "reducer", "dimensions"))
            return fail(error, EVENLY_BAD_ARGUMENT,
                        "%s has no use in regression, which weighs by the target alone",
                        setting.name);
    }
    return EVENLY_OK;
}

Status JobOptions::set(Span<const evenly_setting> settings, int32_t label_rule, bool has_model,
                       Error *error) {
    const auto given = [&](const char *name) -> const evenly_setting * {
        for (const evenly_setting &setting : settings)
            if (is_named(setting.name, name)) return &setting;
        return nullptr;
    };
    weights.label_rule = label_rule;
    if (const evenly_setting *preset = given("preset")) {
        EVENLY_TRY(set_one(*preset, error));
        start_from(preset_.preset);
    }
    if (const evenly_setting *regression = given("regression")) {
        EVENLY_TRY(set_one(*regression, error));
        if (weighing.regression != 0) weights = regression_weight_defaults(preset_.preset);
    }
    for (const evenly_setting &setting : settings) EVENLY_TRY(set_one(setting, error));
    if (given("scaling") != nullptr) tune.one_scaling = 1;
    if (given("tau") != nullptr && given("ess") != nullptr)
        return fail(error, EVENLY_BAD_ARGUMENT, "give %s or %s, not both: the second chooses tau",
                    given("tau")->name, given("ess")->name);
    if (given("tau") == nullptr && (given("ess") != nullptr || given("ess_fraction") != nullptr))
        weights.tau = EVENLY_TAU_AUTO;
    if (job_ == EVENLY_JOB_WEIGH) return check_weighing(settings, error);
    return job_ == EVENLY_JOB_COLLECT ? choose_collector(settings, has_model, error)
                                      : Status{EVENLY_OK};
}

evenly_option_info JobOptions::describe(int32_t number) const {
    const Option &option = *entries_[number].option;
    evenly_option_info info{};
    info.type = option.values.type;
    info.name = option.field.name;
    info.short_name = option.short_name != nullptr ? option.short_name : info.name;
    info.help = option.help;
    info.words = option.values.words;
    info.topic = option.topic;
    option.describe({info.range, sizeof info.range});

    const double value = option.get(entries_[number].options);
    const NumberText spelled = spell_number(value);
    Text initial = text_of(spelled.data());
    if (info.type == EVENLY_OPTION_CHOICE)
        initial = word_at(info.words, static_cast<int64_t>(value));
    else if (option.values.is_word(value))
        initial = text_of(info.words);
    else if (value == EVENLY_BY_METHOD)
        initial = text_of("by method");
    std::copy(initial.begin(), initial.end(), info.initial);
    return info;
}

} // namespace evenly
