// Weighing by any method; weighing.h explains each result. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_WEIGHING_HPP
#define EVENLY_CPP_WEIGHING_HPP

#include "fit.hpp"

namespace evenly {
inline namespace v1 {

// A row whose label may be wrong, and the class that it seems to be of.
struct Suspect {
    int64_t row;
    int32_t look;
};

// What the method shortcut found. The first three lists have a value for each row.
struct Shortcut {
    evenly_shortcut_summary summary;
    std::vector<int32_t> looks, groups;
    std::vector<double> trust;
    std::vector<Suspect> suspects; // the most doubtful first
};

// The options for a numeric target, with these settings laid over them.
inline JobOptions regression_options(Settings settings = {}) {
    settings.emplace_back("regression", "1");
    return JobOptions(EVENLY_JOB_WEIGH, settings);
}

// A weighing, under way or done. Its rows or targets must stay in place while it is in use.
class Weighing {
  public:
    explicit Weighing(const Matrix &rows, Labels labels = {},
                      const JobOptions &options = JobOptions(EVENLY_JOB_WEIGH))
        : Weighing(rows.arranged(), std::move(labels), nullptr, options) {}

    // Regression: a row weighs more where its target is rare.
    static Weighing of_targets(Span<double> targets,
                               const JobOptions &options = regression_options()) {
        return {Matrix(targets, 1), {}, targets.data(), options};
    }

    // Does a bounded piece of the work. Call it until `done`; to give up, stop calling.
    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_weighing_step, weighing_.get(), parallel);
    }
    void finish() { detail::finish(*this, threads_); }

    Weighed weights() const {
        return detail::weighed(rows_.rows, classes_, evenly_weighing_weights, weighing_.get());
    }

    // Of the rows or the targets; none under the method shortcut.
    std::optional<Fit> fit() const {
        const auto *made = detail::output<const evenly_fit *>(evenly_weighing_fit, weighing_.get());
        if (made == nullptr) return {};
        return Fit(weighing_.beside(const_cast<evenly_fit *>(made)), rows_.rows);
    }

    // Any other method throws.
    Shortcut shortcut() const {
        const evenly_weighing *handle = weighing_.get();
        Shortcut found = {detail::output<evenly_shortcut_summary>(evenly_weighing_shortcut, handle),
                          detail::room<int32_t>(rows_.rows),
                          detail::room<int32_t>(rows_.rows),
                          detail::room<double>(rows_.rows),
                          {}};
        detail::call(evenly_weighing_groups, handle, found.looks.data(), found.groups.data(),
                     found.trust.data());
        auto rows = detail::room<int64_t>(found.summary.suspects);
        auto looks = detail::room<int32_t>(found.summary.suspects);
        detail::call(evenly_weighing_suspects, handle, rows.data(), looks.data());
        for (size_t i = 0; i < rows.size(); ++i) found.suspects.push_back({rows[i], looks[i]});
        return found;
    }

  private:
    Weighing(Matrix rows, Labels labels, const double *targets, JobOptions options)
        : rows_(std::move(rows)), labels_(std::move(labels)), threads_(options.fit.threads) {
        const detail::Naming naming(rows_, labels_, options.fit);
        classes_ = labels_ ? std::max(labels_.classes(), options.fit.classes) : 0;
        const evenly_weighing_data data = {sizeof data, 0, &rows_, labels_.data(rows_.rows),
                                           targets};
        weighing_ = {detail::Memory(evenly_weighing_size, &data, &options.weighing, &options.fit),
                     evenly_weighing_init,
                     &data,
                     &options.weighing,
                     &options.fit,
                     &options.weights};
    }

    Matrix rows_;
    Labels labels_;
    int32_t classes_ = 0;
    int32_t threads_;
    detail::Handle<evenly_weighing> weighing_;
};

// By the method that the options of EVENLY_JOB_WEIGH name.
inline Weighed weigh(const Matrix &rows, const Labels &labels, const JobOptions &options) {
    Weighing job(rows, labels, options);
    job.finish();
    return job.weights();
}

inline Weighed weigh_targets(Span<double> targets,
                             const JobOptions &options = regression_options()) {
    Weighing job = Weighing::of_targets(targets, options);
    job.finish();
    return job.weights();
}

} // namespace v1
} // namespace evenly

#endif
