// Every option: its field, its topic, its default and the paper preset's, the values that it takes,
// its help, and any shorter name. The defaults, the range checks, the program's flags, the
// bindings' keywords, a collector's saved options and docs/options.md all come from here.
#include <cfloat>
#include <iterator>

#include "options/option.hpp"

namespace evenly {
namespace {

template <class T> constexpr Storage storage_of() {
    if (std::is_floating_point_v<T>) return Storage::real;
    if (sizeof(T) == 4) return std::is_signed_v<T> ? Storage::int32 : Storage::uint32;
    return std::is_signed_v<T> ? Storage::int64 : Storage::uint64;
}

constexpr OptionValues whole(int64_t least, int64_t most) {
    return {EVENLY_OPTION_INTEGER, static_cast<double>(least), static_cast<double>(most)};
}

// The words stand in the order of the header's constants.
constexpr OptionValues choice(const char *words, const char *rule = nullptr) {
    double last = 0;
    for (const char *c = words; *c != '\0'; ++c) last += *c == '|' ? 1 : 0;
    return {EVENLY_OPTION_CHOICE, 0, last, rule, words};
}

// clang-format off
#define FIELD(name) {#name, offsetof(Options, name), storage_of<decltype(Options::name)>()}
#define FROM(least, most) OptionValues{EVENLY_OPTION_REAL, least, most, "a number from " #least " to " #most}
#define TABLE(Struct, lines) \
    template <> OptionTable table_of<Struct>() { return {lines, std::size(lines)}; }

constexpr OptionValues share{EVENLY_OPTION_REAL, DBL_TRUE_MIN, 1, "a number above 0 and at most 1"};
constexpr OptionValues on_off{EVENLY_OPTION_SWITCH, 0, 1, "0 or 1"};
constexpr OptionValues any_seed{EVENLY_OPTION_INTEGER, 0, 0x1p64, "a whole number from 0 to 2^64 - 1"};
constexpr OptionValues kernel_sets = choice("auto|scalar|sse2|avx2|avx512|neon");
constexpr int64_t most_sampled = int64_t{1} << 30;

constexpr int32_t density = EVENLY_TOPIC_DENSITY, weights = EVENLY_TOPIC_WEIGHTS,
                  running = EVENLY_TOPIC_RUNNING, selecting = EVENLY_TOPIC_SELECTING,
                  collecting = EVENLY_TOPIC_COLLECTING, tuning = EVENLY_TOPIC_TUNING,
                  risk = EVENLY_TOPIC_RISK, auditing = EVENLY_TOPIC_AUDITING,
                  weighing = EVENLY_TOPIC_WEIGHING, host = EVENLY_TOPIC_HOST;

// Lines that several structs have.
#define SEED {FIELD(seed), running, {0}, any_seed, "Fixes every random choice"}
#define KERNELS {FIELD(kernels), running, {EVENLY_KERNELS_AUTO}, kernel_sets, \
    "The instruction set; auto is the widest that runs here"}
#define CAP(topic) {FIELD(cap_quantile), topic, {0.99}, share, "Cap the weights at this quantile"}
#define JUNK {FIELD(junk_fraction), weights, {0}, FROM(0, 0.5), \
    "Weigh this share of the most extreme rows down, not up", "junk"}
#define PROBE(topic) \
    {FIELD(probe_dimensions), topic, {64}, whole(1, EVENLY_MAX_COLUMNS), \
        "The principal components that the probe sees"}, \
    {FIELD(probe_rows), topic, {20000}, whole(1, EVENLY_MAX_ROWS), \
        "The probe trains on at most this many rows"}

namespace preset {
using Options = PresetOptions;
constexpr Option lines[] = {
    {FIELD(preset), EVENLY_TOPIC_PRESET, {EVENLY_PRESET_DEFAULT}, choice("default|paper"),
        "The defaults that other options override. The paper's weights often collapse"},
};
} // namespace preset

namespace fit {
using Options = evenly_fit_options;
constexpr Option lines[] = {
    {FIELD(reducer), density, {EVENLY_REDUCE_AUTO, EVENLY_REDUCE_NONE},
        choice("auto|none|pca|umap", "one of auto, none, pca, pca:K, umap, umap:K"),
        "pca:K or umap:K gives K dimensions; auto is none up to 16 columns, then pca:4", "reduce"},
    {FIELD(dimensions), density, {0}, whole(1, EVENLY_MAX_COLUMNS).or_word("auto", 0),
        "What the reducer leaves; auto is 4 for PCA and 8 for UMAP"},
    {FIELD(units), density, {EVENLY_UNITS_AUTO, EVENLY_UNITS_SHARED}, choice("auto|shared|mixed"),
        "Whether a reducer may compare the columns' sizes"},
    {FIELD(scaling), density, {EVENLY_SCALE_ROBUST, EVENLY_SCALE_ZSCORE},
        choice("robust|zscore|max-norm"), "How coordinates are scaled for the flow"},
    {FIELD(layers), density, {5, 10}, whole(1, EVENLY_MAX_LAYERS), "Layers of the flow"},
    {FIELD(hidden), density, {64, 256}, whole(1, EVENLY_MAX_HIDDEN), "Units in each hidden layer"},
    {FIELD(batch_size), density, {0, 128}, whole(1, most_sampled).or_word("auto", 0),
        "Rows in a training batch; auto is 32 to 256, by the number of rows"},
    {FIELD(learning_rate), density, {0, 3e-4}, share.or_word("auto", 0),
        "Adam's first step size; auto is 0.003, or less for a large flow"},
    {FIELD(learning_rate_decay), density, {0.5, 1}, share,
        "Multiplies the step size after every third epoch without progress"},
    {FIELD(max_epochs), density, {200, 1000}, whole(1, INT32_MAX - 1),
        "The most passes over the training rows"},
    {FIELD(patience), density, {10}, whole(1, INT32_MAX),
        "Stop after this many epochs without progress"},
    {FIELD(held_out_fraction), density, {0.1}, FROM(0, 0.5),
        "The share of the rows that judge progress", "held_out"},
    {FIELD(sample_rows), density, {50000}, whole(4, most_sampled), "Train on at most this many rows"},
    {FIELD(folds), EVENLY_TOPIC_FOLDS, {0}, whole(2, 64).or_word("none", 0),
        "Score each row by one of this many flows, which never saw it"},
    SEED,
    KERNELS,
    {FIELD(step_rows), running, {8192}, whole(1, EVENLY_MAX_ROWS),
        "About how many rows a step handles; results do not depend on it"},
    {FIELD(threads), host, {1}, whole(1, EVENLY_MAX_THREADS), "The most that a step will use"},
    {FIELD(classes), host, {0}, whole(0, EVENLY_MAX_CLASSES), "How many classes the labels have"},
};
} // namespace fit

namespace weight {
using Options = evenly_weight_options;
constexpr Option lines[] = {
    {FIELD(tau), weights, {EVENLY_TAU_AUTO, 1}, FROM(0, 100).or_word("auto", EVENLY_TAU_AUTO),
        "Weigh by density^-tau: 0 is flat, 1 is fully even"},
    {FIELD(ess_fraction), weights, {0.7}, share,
        "Or take the largest tau that keeps this effective share of the rows", "ess"},
    CAP(weights),
    JUNK,
    {FIELD(label_rule), weights, {EVENLY_LABELS_BALANCED, EVENLY_LABELS_PAPER},
        choice("balanced|paper|ratio"), "What labels do to the weights"},
};
} // namespace weight

namespace weigh {
using Options = evenly_weighing_options;
constexpr Option lines[] = {
    {FIELD(method), weighing, {EVENLY_WEIGH_DENSITY}, choice("density|shortcut"),
        "density favours rare rows; shortcut, rows that lack a trait which most of their class has"},
    {FIELD(regression), weighing, {0}, on_off,
        "The labels are numbers to predict; favour their rare values"},
    {FIELD(assume_shortcut), weighing, {0}, on_off,
        "Even out the inferred groups even with no sign of a shortcut"},
    PROBE(weighing),
};
} // namespace weigh

namespace selection {
using Options = evenly_selection_options;
constexpr Option lines[] = {
    {FIELD(method), selecting, {EVENLY_METHOD_AUTO}, choice("auto|cover|sample|rare"),
        "cover to train on, sample to estimate from, rare to find rare rows"},
    {FIELD(distance), selecting, {EVENLY_DISTANCE_AUTO}, choice("auto|table|cosine|euclidean"),
        "How near two rows are; auto tells tables from embeddings"},
    {FIELD(coordinates), selecting, {EVENLY_COORDINATES_AUTO}, choice("auto|float32|int16|int8"),
        "How rows are held: exactly, or in a half or a quarter of the memory"},
    {FIELD(in_order), selecting, {0}, on_off, "Give the rows in the order of choice"},
    {FIELD(needs), host, {0}, whole(0, 2 * EVENLY_NEED_MODEL - 1), "The results that will be read"},
};
} // namespace selection

namespace collector {
using Options = evenly_collector_options;
constexpr int64_t most_around = 1 << 24;
constexpr Option lines[] = {
    {FIELD(keep), collecting, {0}, whole(1, EVENLY_MAX_SLOTS).or_word("none", 0),
        "Hold a reservoir of this many rows"},
    {FIELD(rate), collecting, {0.01}, share, "Or keep this share of the rows"},
    {FIELD(method), collecting, {EVENLY_COLLECT_AUTO}, choice("auto|cover|rare"),
        "cover keeps rows far from those kept, rare those of low density; auto is cover without a model"},
    {FIELD(before), collecting, {0}, whole(0, most_around), "Also keep this many rows before an event"},
    {FIELD(after), collecting, {0}, whole(0, most_around), "And this many after it"},
    {FIELD(max_gap), collecting, {0}, whole(1, EVENLY_MAX_ROWS).or_word("none", 0),
        "Kept rows are at most this many rows apart"},
    {FIELD(window), collecting, {1}, whole(1, most_around), "Judge and keep this many rows as one"},
    {FIELD(memory_rows), collecting, {128}, whole(1, 65536), "The latest events that cover remembers"},
    {FIELD(settle_rows), collecting, {8192}, whole(0, EVENLY_MAX_ROWS),
        "Before this row, cover may stray from its rate if the stream moves slowly"},
    {FIELD(densities), collecting, {0}, on_off, "Fit models under cover too, for densities and drift"},
    {FIELD(device), collecting, {0}, whole(0, int64_t{1} << 53),
        "Makes collectors with one seed draw apart, even on the same rows"},
    {FIELD(tau), collecting, {EVENLY_TAU_AUTO, 1}, FROM(0, 16).or_word("auto", EVENLY_TAU_AUTO),
        "Favour rows by density^-tau; auto is 1 without a reducer, less with one"},
    CAP(collecting),
    {FIELD(uniform_share), collecting, {0.1}, FROM(0, 1),
        "The part of a row's weight that is the same for all rows"},
    {FIELD(novel_share), collecting, {0.25}, share,
        "The share of the budget that a flood of strange rows may take"},
    {FIELD(repeat_distance), collecting, {0.1}, FROM(0, 1).or_word("none", -1),
        "A row is a repeat within this many times the typical change between rows"},
    {FIELD(false_alarm_rows), collecting, {1e6}, FROM(10, 1e18),
        "The mean number of rows between false drift alarms"},
    {FIELD(sample_rows), density, {4096}, whole(EVENLY_COLLECT_ROUND, EVENLY_MAX_SLOTS),
        "The rows that a cold start holds to fit on"},
    SEED,
};
} // namespace collector

namespace tune {
using Options = evenly_tune_options;
constexpr Option lines[] = {
    PROBE(tuning),
    {FIELD(infer_groups), tuning, {0}, on_off,
        "Without validation groups, infer them as the method shortcut does"},
    CAP(weights),
    JUNK,
    {FIELD(one_scaling), host, {0}, on_off, "Try only the fit options' scaling"},
    {FIELD(shortcut), host, {0}, on_off, "Try the method shortcut too"},
};
} // namespace tune

namespace assess {
using Options = evenly_risk_options;
constexpr Option lines[] = {
    {FIELD(confidence), risk, {0},
        OptionValues{EVENLY_OPTION_REAL, DBL_TRUE_MIN, 1 - DBL_EPSILON / 2,
               "a number strictly between 0 and 1, such as 0.95"}.or_word("none", 0),
        "Give limits that hold with this probability"},
    {FIELD(max_weight), risk, {0},
        OptionValues{EVENLY_OPTION_REAL, DBL_TRUE_MIN, DBL_MAX, "a finite number above 0"}.or_word("none", 0),
        "The largest weight that any row could get; limits with weights need it"},
    {FIELD(width), risk, {0}, share.or_word("none", 0),
        "Say how many rows would bring the upper limit this close"},
};
} // namespace assess

namespace load {
using Options = evenly_load_options;
constexpr Option lines[] = {
    KERNELS,
    {FIELD(in_place), host, {0}, on_off, "Use the model's bytes where they lie"},
    {FIELD(precision), running, {EVENLY_PRECISION_SAVED}, choice("saved|float32|float16"),
        "Of the flow's stored weights; float16 halves them, and scores one row sooner"},
};
} // namespace load

namespace audit {
using Options = evenly_audit_options;
constexpr Option lines[] = {
    {FIELD(slice_by), auditing, {EVENLY_BY_AUTO}, choice("auto|columns|clusters"),
        "What a slice is made of; auto takes clusters for embeddings"},
    {FIELD(slices), auditing, {10}, whole(1, EVENLY_MAX_SLICES), "List at most this many slices"},
    {FIELD(conditions), auditing, {3}, whole(1, EVENLY_MAX_CONDITIONS), "The most conditions in a slice"},
    {FIELD(min_rows), auditing, {15}, whole(1, EVENLY_MAX_ROWS), "The fewest rows in a slice"},
    {FIELD(confidence), auditing, {0.95}, FROM(0.5, 0.9999),
        "Of the intervals, and that noise is not listed"},
    {FIELD(search_rows), auditing, {50000}, whole(40, most_sampled),
        "Search at most this many rows; all the others confirm"},
    SEED,
    KERNELS,
    {FIELD(threads), host, {1}, whole(1, EVENLY_MAX_THREADS), "The most that a step will use"},
};
} // namespace audit

} // namespace

TABLE(PresetOptions, preset::lines)
TABLE(evenly_fit_options, fit::lines)
TABLE(evenly_weight_options, weight::lines)
TABLE(evenly_weighing_options, weigh::lines)
TABLE(evenly_selection_options, selection::lines)
TABLE(evenly_collector_options, collector::lines)
TABLE(evenly_tune_options, tune::lines)
TABLE(evenly_risk_options, assess::lines)
TABLE(evenly_load_options, load::lines)
TABLE(evenly_audit_options, audit::lines)
// clang-format on

evenly_fit_options selection_fit_defaults() {
    auto options = defaults<evenly_fit_options>();
    options.scaling = EVENLY_SCALE_ZSCORE;
    options.sample_rows = 10000;
    return options;
}

evenly_weight_options regression_weight_defaults(int32_t preset) {
    auto options = defaults<evenly_weight_options>(preset);
    options.ess_fraction = 0.8;
    return options;
}

evenly_weight_options selection_weight_defaults() {
    auto options = defaults<evenly_weight_options>();
    options.tau = options.ess_fraction = options.cap_quantile = EVENLY_BY_METHOD;
    return options;
}

} // namespace evenly
