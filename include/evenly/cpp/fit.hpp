// Fitting and tuning, in bounded steps. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_FIT_HPP
#define EVENLY_CPP_FIT_HPP

#include "model.hpp"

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

// A fit, under way or done. The numbers of its rows must stay in place until the last step.
class Fit {
  public:
    explicit Fit(const Matrix &rows, Labels labels = {}, FitOptions options = {},
                 const WeightOptions &weighing = {})
        : labels_(std::move(labels)), rows_(rows.rows), threads_(options.threads) {
        std::vector<const char *> names;
        for (const std::string &name : labels_.names()) names.push_back(name.c_str());
        if (!names.empty()) {
            options.classes = labels_.classes();
            options.class_names = names.data();
        }
        const int32_t *classes = labels_.data(rows_);
        fit_ = {detail::Memory(evenly_fit_size, &rows, classes, &options),
                evenly_fit_init,
                &rows,
                classes,
                &options,
                &weighing};
    }

    // Keeps the density of `model`, and only calibrates its weights on `rows`.
    static Fit calibrate(const Model &model, const Matrix &rows, const Labels &labels = {},
                         const WeightOptions &weighing = {}, int32_t threads = 1) {
        return {model, rows, labels, weighing, threads};
    }

    // Does a bounded piece of the work. Call it until `done`; to give up, stop calling.
    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_fit_step, fit_.get(), parallel);
    }

    // Runs the steps that are left, on as many threads as the options name.
    void finish() {
        const Pool pool(threads_);
        while (step(pool).done == 0) continue;
    }

    Model model() const { return Model::copy_of(fitted()); }

    // For the fitted rows. Out of fold, which needs `folds`, no row was trained on.
    Weighed weights(bool out_of_fold = false) const {
        const auto info = detail::output<evenly_model_info>(evenly_model_describe, fitted());
        return detail::weighed(rows_, info.classes, evenly_fit_weights, fit_.get(), out_of_fold,
                               nullptr);
    }

    std::vector<double> log_density(bool out_of_fold = false) const {
        auto values = detail::room<double>(rows_);
        detail::call(evenly_fit_weights, fit_.get(), out_of_fold, values.data(), nullptr, nullptr);
        return values;
    }

    // EVENLY_ROW_*, for each row.
    std::vector<uint8_t> row_roles() const {
        auto roles = detail::room<uint8_t>(rows_);
        detail::call(evenly_fit_row_roles, fit_.get(), roles.data());
        return roles;
    }

    evenly_fit_summary summary() const {
        return detail::output<evenly_fit_summary>(evenly_fit_describe, fit_.get());
    }

    // A sentence for each raised warning, naming its rows or columns.
    std::vector<std::string> warnings() const {
        return detail::sentences(summary().warnings, [this](uint32_t flag) {
            return evenly_fit_warning_text(fit_.get(), flag);
        });
    }

  private:
    Fit(const Model &model, const Matrix &rows, const Labels &labels, const WeightOptions &weighing,
        int32_t threads)
        : source_(model), labels_(model.number(labels)), rows_(rows.rows), threads_(threads),
          fit_(detail::Memory(evenly_calibrate_size, model.handle(), rows_, threads),
               evenly_calibrate_init, model.handle(), &rows, labels_.data(rows_), &weighing,
               threads) {}

    const evenly_model *fitted() const {
        return detail::output<const evenly_model *>(evenly_fit_model, fit_.get());
    }

    std::optional<Model> source_;
    Labels labels_;
    int64_t rows_;
    int32_t threads_;
    detail::Handle<evenly_fit> fit_;
};

// A fit that is done.
inline Fit fit(const Matrix &rows, const Labels &labels = {}, const FitOptions &options = {},
               const WeightOptions &weighing = {}) {
    Fit result(rows, labels, options, weighing);
    result.finish();
    return result;
}

inline Weighed weigh(const Matrix &rows, const Labels &labels = {}, const FitOptions &options = {},
                     const WeightOptions &weighing = {}) {
    return fit(rows, labels, options, weighing).weights();
}

// Fits a model, and keeps exactly `keep` rows, favouring the rare.
inline Selection select(const Matrix &rows, const Labels &labels, int64_t keep,
                        const FitOptions &options = FitOptions::for_selection()) {
    const Fit done = fit(rows, labels, options);
    return select_by_density(done.log_density(), labels, keep, options.seed,
                             WeightOptions::for_selection(done.model().info().reducer));
}

struct TuneOptions : evenly_tune_options {
    TuneOptions() : evenly_tune_options() {
        detail::call(evenly_tune_options_init, sizeof(evenly_tune_options), this);
    }
};

// Rows with labels, for classification, or with targets, for regression.
struct TuneSet {
    Matrix rows;
    Labels labels = {};
    Span<double> targets = {};
};

// A search for the weights that help a linear probe most. The numbers of both sets' rows and
// targets must stay in place until the last step. With `groups`, the worst validation group counts.
class Tune {
  public:
    Tune(const TuneSet &training, const TuneSet &validation, Labels groups = {},
         const FitOptions &fitting = {}, const TuneOptions &options = {})
        : labels_(training.labels), held_labels_(validation.labels.numbered_by(labels_.names())),
          groups_(std::move(groups)), rows_(training.rows.rows), threads_(fitting.threads) {
        const int64_t held = validation.rows.rows;
        auto data = detail::blank<evenly_tune_data>();
        data.rows = &training.rows;
        data.labels = labels_.data(rows_);
        data.targets = detail::optional(rows_, training.targets, "targets");
        data.validation_rows = &validation.rows;
        data.validation_labels = held_labels_.data(held);
        data.validation_targets = detail::optional(held, validation.targets, "validation targets");
        data.validation_groups = groups_.data(held);
        tune_ = {detail::Memory(evenly_tune_size, &data, &fitting, &options), evenly_tune_init,
                 &data, &fitting, &options};
    }

    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_tune_step, tune_.get(), parallel);
    }

    void finish() {
        const Pool pool(threads_);
        while (step(pool).done == 0) continue;
    }

    evenly_tune_summary summary() const {
        return detail::output<evenly_tune_summary>(evenly_tune_describe, tune_.get());
    }

    std::vector<evenly_tune_candidate> candidates() const {
        std::vector<evenly_tune_candidate> table;
        for (int32_t i = 0, count = summary().candidates; i < count; ++i)
            table.push_back(detail::output<evenly_tune_candidate>(evenly_tune_describe_candidate,
                                                                  tune_.get(), i));
        return table;
    }

    // The winner's, with mean 1.
    std::vector<double> weights() const {
        auto values = detail::room<double>(rows_);
        detail::call(evenly_tune_weights, tune_.get(), values.data());
        return values;
    }

  private:
    Labels labels_, held_labels_, groups_;
    int64_t rows_;
    int32_t threads_;
    detail::Handle<evenly_tune> tune_;
};

} // namespace v1
} // namespace evenly

#endif
