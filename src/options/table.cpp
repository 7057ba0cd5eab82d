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
#define SEED {FIELD(seed), running, {0}, any_seed, "Seed for random choices"}
#define KERNELS {FIELD(kernels), running, {EVENLY_KERNELS_AUTO}, kernel_sets, \
    "Which processor instructions to use; auto takes the widest available"}
#define CAP(topic) {FIELD(cap_quantile), topic, {0.99}, share, \
    "Cap the weights at this quantile, so that no row dominates"}
#define JUNK {FIELD(junk_fraction), weights, {0}, FROM(0, 0.5), \
    "Treat this share of the rarest rows as corrupt, and give them little weight", "junk"}
#define PROBE(topic) \
    {FIELD(probe_dimensions), topic, {64}, whole(1, EVENLY_MAX_COLUMNS), \
        "How many principal components the linear test model uses"}, \
    {FIELD(probe_rows), topic, {20000}, whole(1, EVENLY_MAX_ROWS), \
        "Train the linear test model on at most this many rows"}

namespace preset {
using Options = PresetOptions;
constexpr Option lines[] = {
    {FIELD(preset), EVENLY_TOPIC_PRESET, {EVENLY_PRESET_DEFAULT}, choice("default|paper"),
        "Which defaults to start from. The paper's often put most weight on a few rows"},
};
} // namespace preset

namespace fit {
using Options = evenly_fit_options;
constexpr Option lines[] = {
    {FIELD(reducer), density, {EVENLY_REDUCE_AUTO, EVENLY_REDUCE_NONE},
        choice("auto|none|pca|umap", "one of auto, none, pca, pca:K, umap, umap:K"),
        "Reduce the columns to K first, by pca:K or umap:K; auto uses pca:4 above 16 columns", "reduce"},
    {FIELD(dimensions), density, {0}, whole(1, EVENLY_MAX_COLUMNS).or_word("auto", 0),
        "How many dimensions to reduce to; auto is 4 for PCA and 8 for UMAP"},
    {FIELD(units), density, {EVENLY_UNITS_AUTO, EVENLY_UNITS_SHARED}, choice("auto|shared|mixed"),
        "Whether the columns share one unit; mixed ones are rescaled before reducing"},
    {FIELD(scaling), density, {EVENLY_SCALE_ROBUST, EVENLY_SCALE_ZSCORE},
        choice("robust|zscore|max-norm"), "How to scale the columns before fitting"},
    {FIELD(layers), density, {5, 10}, whole(1, EVENLY_MAX_LAYERS),
        "Layers of the network (a normalizing flow)"},
    {FIELD(hidden), density, {64, 256}, whole(1, EVENLY_MAX_HIDDEN), "Units in each hidden layer"},
    {FIELD(batch_size), density, {0, 128}, whole(1, most_sampled).or_word("auto", 0),
        "Rows in a training batch; auto is 32 to 256, by the number of rows"},
    {FIELD(learning_rate), density, {0, 3e-4}, share.or_word("auto", 0),
        "The first learning rate; auto is 0.003, or less for a large network"},
    {FIELD(learning_rate_decay), density, {0.5, 1}, share,
        "Multiply the learning rate by this after every third epoch without progress"},
    {FIELD(max_epochs), density, {200, 1000}, whole(1, INT32_MAX - 1),
        "The most passes over the training rows"},
    {FIELD(patience), density, {10}, whole(1, INT32_MAX),
        "Stop after this many epochs without progress"},
    {FIELD(held_out_fraction), density, {0.1}, FROM(0, 0.5),
        "The share of the rows set aside to measure progress", "held_out"},
    {FIELD(sample_rows), density, {50000}, whole(4, most_sampled), "Train on at most this many rows"},
    {FIELD(folds), EVENLY_TOPIC_FOLDS, {0}, whole(2, 64).or_word("none", 0),
        "Fit this many more models, and score each row by one that never saw it"},
    SEED,
    KERNELS,
    {FIELD(step_rows), running, {8192}, whole(1, EVENLY_MAX_ROWS),
        "About how many rows to handle at a time; results do not depend on it"},
    {FIELD(threads), host, {1}, whole(1, EVENLY_MAX_THREADS), "The most that a step will use"},
    {FIELD(classes), host, {0}, whole(0, EVENLY_MAX_CLASSES), "How many classes the labels have"},
};
} // namespace fit

namespace weight {
using Options = evenly_weight_options;
constexpr Option lines[] = {
    {FIELD(tau), weights, {EVENLY_TAU_AUTO, 1}, FROM(0, 100).or_word("auto", EVENLY_TAU_AUTO),
        "How strongly to favour rare rows: 0 not at all, 1 enough to make the data even"},
    {FIELD(ess_fraction), weights, {0.7}, share,
        "Instead of tau: keep the effective sample size at this share of the rows", "ess"},
    CAP(weights),
    JUNK,
    {FIELD(label_rule), weights, {EVENLY_LABELS_BALANCED, EVENLY_LABELS_PAPER},
        choice("balanced|paper|ratio"), "How classes share the weight; balanced gives each the same total"},
};
} // namespace weight

namespace weigh {
using Options = evenly_weighing_options;
constexpr Option lines[] = {
    {FIELD(method), weighing, {EVENLY_WEIGH_DENSITY}, choice("density|shortcut"),
        "density favours rare rows; shortcut favours rows that lack the usual trait of their class"},
    {FIELD(regression), weighing, {0}, on_off,
        "The labels are numbers to predict; favour their rare values"},
    {FIELD(assume_shortcut), weighing, {0}, on_off,
        "Balance the inferred groups even if no shortcut is confirmed"},
    PROBE(weighing),
};
} // namespace weigh

namespace selection {
using Options = evenly_selection_options;
constexpr Option lines[] = {
    {FIELD(method), selecting, {EVENLY_METHOD_AUTO}, choice("auto|cover|sample|rare"),
        "cover for rows to train on, sample to estimate totals, rare to find rare events"},
    {FIELD(distance), selecting, {EVENLY_DISTANCE_AUTO}, choice("auto|table|cosine|euclidean"),
        "How to compare rows; auto takes cosine for embeddings, otherwise table"},
    {FIELD(coordinates), selecting, {EVENLY_COORDINATES_AUTO}, choice("auto|float32|int16|int8"),
        "Hold rows exactly, or rounded to a half or a quarter of the memory"},
    {FIELD(in_order), selecting, {0}, on_off, "List the rows in the order they were chosen"},
    {FIELD(needs), host, {0}, whole(0, 2 * EVENLY_NEED_MODEL - 1), "The results that will be read"},
};
} // namespace selection

namespace collector {
using Options = evenly_collector_options;
constexpr int64_t most_around = 1 << 24;
constexpr Option lines[] = {
    {FIELD(keep), collecting, {0}, whole(1, EVENLY_MAX_SLOTS).or_word("none", 0),
        "Hold this many rows, replacing some as others arrive (a reservoir)"},
    {FIELD(rate), collecting, {0.01}, share, "Instead of keep: keep this share of the rows"},
    {FIELD(method), collecting, {EVENLY_COLLECT_AUTO}, choice("auto|cover|rare"),
        "cover keeps rows unlike those kept before, rare those of low density; auto is cover without a model"},
    {FIELD(before), collecting, {0}, whole(0, most_around),
        "Also keep this many rows before each chosen row"},
    {FIELD(after), collecting, {0}, whole(0, most_around),
        "Also keep this many rows after each chosen row"},
    {FIELD(max_gap), collecting, {0}, whole(1, EVENLY_MAX_ROWS).or_word("none", 0),
        "Keep at least one row in every this many"},
    {FIELD(window), collecting, {1}, whole(1, most_around),
        "Judge and keep this many consecutive rows as one"},
    {FIELD(memory_rows), collecting, {128}, whole(1, 65536),
        "How many recently chosen rows cover compares a new row with"},
    {FIELD(settle_rows), collecting, {8192}, whole(0, EVENLY_MAX_ROWS),
        "Until this row, cover may stray from its rate if the stream changes slowly"},
    {FIELD(densities), collecting, {0}, on_off,
        "Fit density models under cover too, to score rows and notice drift"},
    {FIELD(device), collecting, {0}, whole(0, int64_t{1} << 53),
        "A number for this device, so that devices with one seed make different random choices"},
    {FIELD(tau), collecting, {EVENLY_TAU_AUTO, 1}, FROM(0, 16).or_word("auto", EVENLY_TAU_AUTO),
        "How strongly to favour rare rows; auto is 1, or less if columns are reduced"},
    CAP(collecting),
    {FIELD(uniform_share), collecting, {0.1}, FROM(0, 1),
        "The part of the budget spent at random, which steadies estimates"},
    {FIELD(novel_share), collecting, {0.25}, share,
        "The share of the budget that a flood of strange rows may take"},
    {FIELD(repeat_distance), collecting, {0.1}, FROM(0, 1).or_word("none", -1),
        "Treat a row as a repeat if it is within this many times the typical change between rows"},
    {FIELD(false_alarm_rows), collecting, {1e6}, FROM(10, 1e18),
        "The mean number of rows between false drift alarms"},
    {FIELD(sample_rows), density, {4096}, whole(EVENLY_COLLECT_ROUND, EVENLY_MAX_SLOTS),
        "How many rows to hold for fitting, when no model is given"},
    SEED,
};
} // namespace collector

namespace tune {
using Options = evenly_tune_options;
constexpr Option lines[] = {
    PROBE(tuning),
    {FIELD(infer_groups), tuning, {0}, on_off,
        "Infer the validation groups from a shortcut, and judge by the worst group"},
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
        "Also give upper limits that hold with this probability"},
    {FIELD(max_weight), risk, {0},
        OptionValues{EVENLY_OPTION_REAL, DBL_TRUE_MIN, DBL_MAX, "a finite number above 0"}.or_word("none", 0),
        "The largest weight that any row could get; limits with weights need it"},
    {FIELD(width), risk, {0}, share.or_word("none", 0),
        "Say how many rows would bring the upper limit this close to the risk"},
};
} // namespace assess

namespace load {
using Options = evenly_load_options;
constexpr Option lines[] = {
    KERNELS,
    {FIELD(in_place), host, {0}, on_off, "Use the model's bytes where they lie"},
    {FIELD(precision), running, {EVENLY_PRECISION_SAVED}, choice("saved|float32|float16"),
        "How to store a model's parameters; float16 halves their size"},
};
} // namespace load

namespace audit {
using Options = evenly_audit_options;
constexpr Option lines[] = {
    {FIELD(slice_by), auditing, {EVENLY_BY_AUTO}, choice("auto|columns|clusters"),
        "Describe slices by columns or as clusters; auto takes clusters for embeddings"},
    {FIELD(slices), auditing, {10}, whole(1, EVENLY_MAX_SLICES), "List at most this many slices"},
    {FIELD(conditions), auditing, {3}, whole(1, EVENLY_MAX_CONDITIONS),
        "The most conditions in a slice"},
    {FIELD(min_rows), auditing, {15}, whole(1, EVENLY_MAX_ROWS), "The fewest rows in a slice"},
    {FIELD(confidence), auditing, {0.95}, FROM(0.5, 0.9999),
        "How sure to be of each interval, and that a slice is not chance"},
    {FIELD(search_rows), auditing, {50000}, whole(40, most_sampled),
        "Search at most this many rows; the others check what is found"},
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
