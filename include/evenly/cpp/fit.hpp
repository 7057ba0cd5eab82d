// Fitting and tuning, in bounded steps. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_FIT_HPP
#define EVENLY_CPP_FIT_HPP

#include "model.hpp"

namespace evenly {
inline namespace v1 {

namespace detail {

// Points `options` to the names that the rows and the labels have, for as long as it lives.
class Naming {
  public:
    Naming(const Matrix &rows, const Labels &labels, FitOptions &options)
        : columns_(rows.column_set()), column_names_(columns_.names), class_names_(labels.names()) {
        if (column_names_.get() != nullptr) options.column_names = column_names_.get();
        if (class_names_.get() == nullptr) return;
        options.classes = labels.classes();
        options.class_names = class_names_.get();
    }

  private:
    ColumnSet columns_;
    CStrings column_names_, class_names_;
};

} // namespace detail

// A fit, under way or done. The numbers of its rows must stay in place until the last step.
class Fit {
  public:
    explicit Fit(const Matrix &rows, const Labels &labels = {}, FitOptions options = {},
                 const WeightOptions &weighing = {})
        : used_(rows.arranged()), rows_(rows.rows), threads_(options.threads) {
        const detail::Naming naming(used_, labels, options);
        const int32_t *classes = labels.data(rows_);
        fit_ = {detail::Memory(evenly_fit_size, &used_, classes, &options),
                evenly_fit_init,
                &used_,
                classes,
                &options,
                &weighing};
    }

    // Keeps the density of `model`, and only calibrates its weights on `rows`. Without `weighing`
    // it keeps the model's label rule too.
    static Fit calibrate(const Model &model, const Matrix &rows, const Labels &labels = {},
                         const std::optional<WeightOptions> &weighing = {}, int32_t threads = 1) {
        return {model, rows, labels,
                weighing ? *weighing : JobOptions(EVENLY_JOB_CALIBRATE, {}, model.handle()).weights,
                threads};
    }

    // Does a bounded piece of the work. Call it until `done`; to give up, stop calling.
    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_fit_step, fit_.get(), parallel);
    }

    // Runs the steps that are left, on as many threads as the options name.
    void finish() { detail::finish(*this, threads_); }

    Model model() const { return Model::copy_of(fitted()); }

    // What `weigh` gives for the fitted rows: out of fold if the options have `folds`.
    Weighed weigh(std::vector<double> *log_density = nullptr) const {
        if (log_density != nullptr) *log_density = detail::room<double>(rows_);
        return detail::weighed(rows_, classes(), evenly_fit_weigh, fit_.get(),
                               log_density != nullptr ? log_density->data() : nullptr);
    }

    // For the fitted rows. Out of fold, which needs `folds`, no row was trained on.
    Weighed weights(bool out_of_fold = false) const {
        return detail::weighed(rows_, classes(), evenly_fit_weights, fit_.get(), out_of_fold,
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

    // A sentence for each raised warning among `flags`, naming its rows or columns.
    std::vector<std::string> warnings(uint32_t flags = UINT32_MAX) const {
        return detail::sentences(summary().warnings & flags, [this](uint32_t flag) {
            return evenly_fit_warning_text(fit_.get(), flag);
        });
    }

  private:
    friend class Selector;
    friend class Weighing;

    Fit(detail::Handle<evenly_fit> done, int64_t rows)
        : rows_(rows), threads_(1), fit_(std::move(done)) {}

    Fit(const Model &model, const Matrix &rows, const Labels &labels, const WeightOptions &weighing,
        int32_t threads)
        : source_(model), used_(model.arrange(rows)), rows_(rows.rows), threads_(threads),
          fit_(detail::Memory(evenly_calibrate_size, model.handle(), rows_, threads),
               evenly_calibrate_init, model.handle(), &used_, model.number(labels).data(rows_),
               &weighing, threads) {}

    int32_t classes() const {
        return detail::output<evenly_model_info>(evenly_model_describe, fitted()).classes;
    }

    const evenly_model *fitted() const {
        return detail::output<const evenly_model *>(evenly_fit_model, fit_.get());
    }

    std::optional<Model> source_;
    Matrix used_;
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
    return fit(rows, labels, options, weighing).weigh();
}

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
        : labels_(training.labels),
          held_labels_(validation.labels.among({std::max(labels_.classes(), 1), labels_.names()})),
          groups_(std::move(groups)), used_(training.rows.arranged()),
          held_(validation.rows.arranged(used_.column_set())), rows_(training.rows.rows),
          threads_(fitting.threads) {
        const int64_t held = validation.rows.rows;
        auto data = detail::blank<evenly_tune_data>();
        data.rows = &used_;
        data.labels = labels_.data(rows_);
        data.targets = detail::optional(rows_, training.targets, "targets");
        data.validation_rows = &held_;
        data.validation_labels = held_labels_.data(held);
        data.validation_targets = detail::optional(held, validation.targets, "validation targets");
        data.validation_groups = groups_.data(held);
        tune_ = {detail::Memory(evenly_tune_size, &data, &fitting, &options), evenly_tune_init,
                 &data, &fitting, &options};
    }

    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_tune_step, tune_.get(), parallel);
    }

    void finish() { detail::finish(*this, threads_); }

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
    Matrix used_, held_;
    int64_t rows_;
    int32_t threads_;
    detail::Handle<evenly_tune> tune_;
};

} // namespace v1
} // namespace evenly

#endif
