#include "models/options.hpp"

#include "data/dataset.hpp"

namespace evenly::cli {

const Choices reducers = {{"auto", EVENLY_REDUCE_AUTO},
                          {"none", EVENLY_REDUCE_NONE},
                          {"pca", EVENLY_REDUCE_PCA},
                          {"umap", EVENLY_REDUCE_UMAP}};
const Choices scalings = {{"robust", EVENLY_SCALE_ROBUST},
                          {"zscore", EVENLY_SCALE_ZSCORE},
                          {"max-norm", EVENLY_SCALE_MAX_NORM}};
const Choices label_rules = {{"balanced", EVENLY_LABELS_BALANCED},
                             {"paper", EVENLY_LABELS_PAPER},
                             {"ratio", EVENLY_LABELS_RATIO}};
const Choices kernel_sets = {{"auto", EVENLY_KERNELS_AUTO},     {"scalar", EVENLY_KERNELS_SCALAR},
                             {"sse2", EVENLY_KERNELS_SSE2},     {"avx2", EVENLY_KERNELS_AVX2},
                             {"avx512", EVENLY_KERNELS_AVX512}, {"neon", EVENLY_KERNELS_NEON}};

const Flag model_flag = {"--model", "MODEL", "A saved model; without it, one is fitted to DATA",
                         Takes::model};
const Flag save_model_flag = {"--save-model", "MODEL", "Also write the model that was fitted",
                              Takes::output};
const Flag folds_flag = {"--folds", "K", "Score each row by one of K flows that never saw it"};
const Flag kernels_flag = {"--kernels", "NAME", choice_list(kernel_sets)};
const Flag preset_flag = {"--preset", "default|paper", "The settings that other flags override"};
const Flag cap_flag = {"--cap-quantile", "Q", "Cap the weights at this quantile (0.99)"};
const Flag junk_flag = {"--junk", "F",
                        "Weigh this share of the most extreme rows down, not up (0)"};

namespace {

constexpr int64_t max_folds = 100;

const Choices presets = {{"default", EVENLY_PRESET_DEFAULT}, {"paper", EVENLY_PRESET_PAPER}};
const Choices unit_kinds = {
    {"auto", EVENLY_UNITS_AUTO}, {"shared", EVENLY_UNITS_SHARED}, {"mixed", EVENLY_UNITS_MIXED}};

void overlay_reducer(const Arguments &arguments, evenly_fit_options &options) {
    if (!arguments.has("--reduce")) return;
    const std::string &text = arguments.text("--reduce");
    for (const auto &[name, reducer] : reducers) {
        const bool is_sized = (reducer == EVENLY_REDUCE_PCA || reducer == EVENLY_REDUCE_UMAP) &&
                              starts_with(text, name + ":");
        if (text != name && !is_sized) continue;
        options.reducer = reducer;
        if (is_sized)
            options.dimensions = parse_integer(concat("K in --reduce ", name, ":K"),
                                               text.substr(name.size() + 1), 1, EVENLY_MAX_COLUMNS);
        return;
    }
    throw UsageError(concat("--reduce takes auto, none, pca:K or umap:K, not ", quote(text)));
}

} // namespace

FlagGroup fitting_flags() {
    return {
        "Fitting",
        {preset_flag,
         {"--reduce", "auto|none|pca:K|umap:K", "auto is none up to 16 columns, then pca:4"},
         {"--units", choice_list(unit_kinds), "Whether a reducer may compare the columns' sizes"},
         {"--scaling", choice_list(scalings), "How coordinates are scaled for the flow"},
         {"--layers", "N", "Layers of the flow (5)"},
         {"--hidden", "N", "Units in each hidden layer (64)"},
         {"--batch-size", "N", "Rows in a training batch (32 to 256, by the number of rows)"},
         {"--learning-rate", "X", "Adam's first step size (0.003, or less for a large flow)"},
         {"--max-epochs", "N", "The most passes over the training rows (200)"},
         {"--patience", "N", "Stop after this many epochs without progress (10)"},
         {"--held-out", "F", "The share of rows that judge progress (0.1)"},
         {"--sample-rows", "N",
          "Train on at most this many rows (50000; select: 10000; collect: 4096)"}}};
}

FlagGroup weighting_flags() {
    return {"Weighting",
            {{"--tau", "X", "Weigh by density^-X: 0 is flat, 1 is fully even"},
             {"--ess", "F", "Or take the largest tau that keeps this effective share of the rows"},
             cap_flag,
             junk_flag,
             {"--label-rule", choice_list(label_rules), "What labels do to the weights"}}};
}

std::vector<FlagGroup> with_shared_flags(std::vector<Flag> own, bool weighting) {
    std::vector<FlagGroup> groups = {{"Options", std::move(own)}, data_flags(), fitting_flags()};
    if (weighting) groups.push_back(weighting_flags());
    groups.push_back(text_flags());
    groups.push_back(running_flags());
    groups.back().flags.push_back(kernels_flag);
    return groups;
}

void refuse_fitting(const Arguments &arguments, std::string_view when) {
    for (const Flag &flag : fitting_flags().flags)
        if (flag.name != preset_flag.name) arguments.refuse(Names{flag.name}, when);
    arguments.refuse(Names{folds_flag.name}, when);
}

int32_t chosen_preset(const Arguments &arguments) {
    return arguments.choice("--preset", presets).value_or(EVENLY_PRESET_DEFAULT);
}

int32_t chosen_kernels(const Arguments &arguments) {
    return arguments.choice("--kernels", kernel_sets).value_or(EVENLY_KERNELS_AUTO);
}

void set_running_options(const Job &job, evenly_fit_options &options) {
    options.seed = job.arguments.seed();
    options.kernels = chosen_kernels(job.arguments);
    options.threads = job.threads();
}

evenly_fit_options fit_options(const Job &job, bool for_selection) {
    const Arguments &arguments = job.arguments;
    evenly_fit_options options;
    if (for_selection && chosen_preset(arguments) == EVENLY_PRESET_DEFAULT)
        call(evenly_select_fit_options_init, sizeof options, &options);
    else
        call(evenly_fit_options_init, chosen_preset(arguments), sizeof options, &options);
    overlay_reducer(arguments, options);
    overlay(options.units, arguments.choice("--units", unit_kinds));
    overlay(options.scaling, arguments.choice("--scaling", scalings));
    overlay(options.layers, arguments.integer("--layers", 1, EVENLY_MAX_LAYERS));
    overlay(options.hidden, arguments.integer("--hidden", 1, EVENLY_MAX_HIDDEN));
    overlay(options.batch_size, arguments.integer("--batch-size", 1, INT32_MAX));
    overlay(options.learning_rate, arguments.number("--learning-rate", above_zero));
    overlay(options.max_epochs, arguments.integer("--max-epochs", 1, INT32_MAX));
    overlay(options.patience, arguments.integer("--patience", 1, INT32_MAX));
    overlay(options.held_out_fraction, arguments.number("--held-out", below_one));
    overlay(options.sample_rows, arguments.integer("--sample-rows", 1, EVENLY_MAX_ROWS));
    overlay(options.folds, arguments.integer("--folds", 2, max_folds));
    set_running_options(job, options);
    if (options.reducer == EVENLY_REDUCE_NONE)
        arguments.refuse(Names{"--units"}, "without a reducer");
    if (options.held_out_fraction == 0) arguments.refuse(Names{"--patience"}, "with --held-out 0");
    return options;
}

evenly_weight_options preset_weight_options(int32_t preset) {
    evenly_weight_options options;
    call(evenly_weight_options_init, preset, sizeof options, &options);
    return options;
}

evenly_weight_options weight_options(const Arguments &arguments, bool for_selection) {
    evenly_weight_options options = preset_weight_options(chosen_preset(arguments));
    if (for_selection && chosen_preset(arguments) == EVENLY_PRESET_DEFAULT)
        call(evenly_selection_weight_options_init, sizeof options, &options);
    return overlay_weighting(arguments, options);
}

evenly_weight_options overlay_weighting(const Arguments &arguments, evenly_weight_options options) {
    arguments.allow_one_of({"--tau", "--ess"});
    if (!has_labels(arguments)) arguments.refuse(Names{"--label-rule"}, "without labels");
    overlay(options.tau, arguments.number("--tau", {0, 100, "from 0 to 100"}));
    overlay(options.ess_fraction, arguments.number("--ess", up_to_one));
    if (arguments.has("--ess")) options.tau = EVENLY_TAU_AUTO;
    overlay(options.cap_quantile, arguments.number("--cap-quantile", up_to_one));
    overlay(options.junk_fraction, arguments.number("--junk", up_to_half));
    overlay(options.label_rule, arguments.choice("--label-rule", label_rules));
    return options;
}

} // namespace evenly::cli
