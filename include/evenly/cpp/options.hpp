// Options with their defaults, and options by name. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_OPTIONS_HPP
#define EVENLY_CPP_OPTIONS_HPP

#include "base.hpp"

namespace evenly {
inline namespace v1 {

struct FitOptions : evenly_fit_options {
    FitOptions() : FitOptions(EVENLY_PRESET_DEFAULT) {}
    explicit FitOptions(int32_t preset) : evenly_fit_options() {
        detail::call(evenly_fit_options_init, preset, sizeof(evenly_fit_options), this);
    }

    // The coarser density that suits selection.
    static FitOptions for_selection() {
        FitOptions options;
        detail::call(evenly_select_fit_options_init, sizeof(evenly_fit_options), &options);
        return options;
    }
};

struct WeightOptions : evenly_weight_options {
    WeightOptions() : WeightOptions(EVENLY_PRESET_DEFAULT) {}
    explicit WeightOptions(int32_t preset) : evenly_weight_options() {
        detail::call(evenly_weight_options_init, preset, sizeof(evenly_weight_options), this);
    }

    // The bolder options that suit select_by_density, for densities under a model's reducer.
    static WeightOptions for_selection(int32_t reducer = EVENLY_REDUCE_NONE) {
        WeightOptions options;
        detail::call(evenly_select_options_init, reducer, sizeof(evenly_weight_options), &options);
        return options;
    }
};

template <class Struct, evenly_status (*init)(size_t, Struct *, evenly_error *)>
struct WithDefaults : Struct {
    WithDefaults() : Struct() { detail::call(init, sizeof(Struct), this); }
};

struct SelectionOptions : WithDefaults<evenly_selection_options, evenly_selection_options_init> {};
struct CollectorOptions : WithDefaults<evenly_collector_options, evenly_collector_options_init> {};
struct LoadOptions : WithDefaults<evenly_load_options, evenly_load_options_init> {};
struct AuditOptions : WithDefaults<evenly_audit_options, evenly_audit_options_init> {};
struct WeighingOptions : WithDefaults<evenly_weighing_options, evenly_weighing_options_init> {};
namespace risk {
struct Options : WithDefaults<evenly_risk_options, evenly_risk_options_init> {};
} // namespace risk

// With the job's defaults, which try the method shortcut, as the C struct's own do not.
struct TuneOptions : evenly_tune_options {
    TuneOptions() : evenly_tune_options(detail::blank<evenly_tune_options>()) {
        auto out = detail::blank<evenly_job_options>();
        out.job = EVENLY_JOB_TUNE;
        out.tune = this;
        detail::call(evenly_options_set, nullptr, 0, &out);
    }
};

// Names and values, such as {{"reduce", "pca:8"}, {"ess", "0.5"}}.
using Settings = std::vector<std::pair<std::string, std::string>>;

// The options of an EVENLY_JOB_*; options.h says which members it takes.
struct JobOptions {
    explicit JobOptions(int32_t job, const Settings &settings = {},
                        const evenly_model *model = nullptr) {
        std::vector<evenly_setting> texts;
        for (const auto &[name, value] : settings) texts.push_back({name.c_str(), value.c_str()});
        const evenly_job_options out = {sizeof out, job,   model, &fit,  &weights, &selection,
                                        &collector, &tune, &risk, &load, &audit,   &weighing};
        detail::call(evenly_options_set, texts.data(), static_cast<int64_t>(texts.size()), &out);
    }

    FitOptions fit;
    WeightOptions weights;
    SelectionOptions selection;
    CollectorOptions collector;
    TuneOptions tune;
    risk::Options risk;
    LoadOptions load;
    AuditOptions audit;
    WeighingOptions weighing;
};

inline std::vector<evenly_option_info> options_of(int32_t job) {
    std::vector<evenly_option_info> all;
    for (int32_t i = 0, count = evenly_option_count(job); i < count; ++i)
        all.push_back(detail::output<evenly_option_info>(evenly_option_describe, job, i));
    return all;
}

} // namespace v1
} // namespace evenly

#endif
