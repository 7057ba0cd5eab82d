// Choosing rows to keep; selection.h explains each part. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_SELECT_HPP
#define EVENLY_CPP_SELECT_HPP

#include "fit.hpp"
#include "table.hpp"

namespace evenly {
inline namespace v1 {

// How many rows to keep of each level of a column. 0 is no limit.
struct Quota {
    std::string column;
    int64_t least = 0;
    int64_t most = 0;
};

// What a selection may be given besides its rows. The numbers are borrowed until the last step.
struct SelectionInputs {
    Span<double> priority = {};
    std::optional<Matrix> have = {};
    Labels have_labels = {};
    std::optional<Model> model = {};
    std::optional<Matrix> typical = {};
    std::vector<Quota> quotas = {};
    std::optional<std::string> group_column = {};
    std::optional<Table> table = {}; // whose columns those two name, if not the rows' own
};

// Of the kept rows. `columns` and `deviations` have `listed` values for each.
struct Explanation {
    std::vector<int64_t> order;
    std::vector<double> stands_for, weight, rarity;
    std::vector<int32_t> columns;
    std::vector<double> deviations;
};

// For evenly spaced shares of the rows, the distance to a kept row that they stay within.
struct Gaps {
    std::vector<double> kept, at_random;
};

// A selection, under way or done. The numbers of its rows must stay in place while it is in use.
class Selector {
  public:
    Selector(const Matrix &rows, const Labels &labels, int64_t keep,
             JobOptions options = JobOptions(EVENLY_JOB_SELECT), SelectionInputs more = {})
        : more_(std::move(more)), rows_(more_.model ? more_.model->arrange(rows) : rows.arranged()),
          labels_(more_.model ? more_.model->number(labels) : labels), keep_(keep),
          threads_(options.fit.threads) {
        auto data = detail::blank<evenly_selection_data>();
        data.rows = &rows_;
        data.labels = labels_.data(rows_.rows);
        data.priority = detail::optional(rows_.rows, more_.priority, "priority");
        data.model = more_.model ? more_.model->handle() : nullptr;
        std::vector<evenly_quota> quotas;
        for (const Quota &quota : more_.quotas)
            quotas.push_back({quota.column.c_str(), quota.least, quota.most});
        data.quotas = quotas.data();
        data.quota_count = static_cast<int64_t>(quotas.size());
        if (more_.group_column) data.group_column = more_.group_column->c_str();
        if (!quotas.empty() || more_.group_column)
            data.table = more_.table ? more_.table->table() : rows_.table();
        if (more_.typical)
            data.typical = &(*more_.typical = more_.typical->arranged(rows_.column_set()));
        if (more_.have) {
            Classes classes =
                more_.model ? more_.model->classes() : Classes{labels.classes(), labels.names()};
            classes.open = true;
            if (labels) more_.have_labels = more_.have_labels.among(classes);
            data.have = &(*more_.have = more_.have->arranged(rows_.column_set()));
            data.have_labels = more_.have_labels.data(more_.have->rows);
        }
        const detail::Naming naming(rows_, labels_, options.fit);
        if (more_.model) options.fit.classes = more_.model->info().classes;
        selection_ = {detail::Memory(evenly_selection_size, &data, keep, &options.selection,
                                     &options.fit, &options.weights),
                      evenly_selection_init,
                      &data,
                      keep,
                      &options.selection,
                      &options.fit,
                      &options.weights};
    }

    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_selection_step, selection_.get(), parallel);
    }
    void finish() { detail::finish(*this, threads_); }

    evenly_selection_summary summary() const {
        return detail::output<evenly_selection_summary>(evenly_selection_describe,
                                                        selection_.get());
    }

    // Its probabilities are empty under cover.
    Selection selection() const {
        const evenly_selection_summary told = summary();
        const bool draws = told.method != EVENLY_METHOD_COVER;
        Selection result = {detail::room<int64_t>(keep_),
                            detail::room<double>(draws ? rows_.rows : 0),
                            detail::blank<evenly_weight_summary>()};
        detail::call(evenly_selection_rows, selection_.get(), result.rows.data());
        result.rows.resize(static_cast<size_t>(told.kept));
        if (draws)
            detail::call(evenly_selection_probabilities, selection_.get(),
                         result.probabilities.data());
        detail::call(evenly_selection_weights, selection_.get(), &*result.summary);
        return result;
    }

    Explanation explain(int32_t listed = 0) const {
        Explanation all = {
            detail::room<int64_t>(keep_),         detail::room<double>(keep_),
            detail::room<double>(keep_),          detail::room<double>(keep_),
            detail::room<int32_t>(listed, keep_), detail::room<double>(listed, keep_)};
        const evenly_explanation out = {sizeof out,         listed,
                                        all.order.data(),   all.stands_for.data(),
                                        all.weight.data(),  all.rarity.data(),
                                        all.columns.data(), all.deviations.data()};
        detail::call(evenly_selection_explain, selection_.get(), &out);
        const auto kept = static_cast<size_t>(summary().kept);
        all.order.resize(kept);
        for (auto *values : {&all.stands_for, &all.weight, &all.rarity}) values->resize(kept);
        all.columns.resize(kept * static_cast<size_t>(listed));
        all.deviations.resize(all.columns.size());
        return all;
    }

    Gaps gaps(int64_t count) const {
        Gaps both = {detail::room<double>(count), detail::room<double>(count)};
        detail::call(evenly_selection_gaps, selection_.get(), count, both.kept.data(),
                     both.at_random.data());
        return both;
    }

    // The fit that it made, if any.
    std::optional<Fit> fit() const {
        const auto *made =
            detail::output<const evenly_fit *>(evenly_selection_fit, selection_.get());
        if (made == nullptr) return {};
        return Fit(selection_.beside(const_cast<evenly_fit *>(made)), rows_.rows);
    }

  private:
    SelectionInputs more_;
    Matrix rows_;
    Labels labels_;
    int64_t keep_;
    int32_t threads_;
    detail::Handle<evenly_selection> selection_;
};

// Keeps exactly `keep` rows, or with groups at most that; by default those that cover the data.
inline Selection select(const Matrix &rows, const Labels &labels, int64_t keep, JobOptions options,
                        SelectionInputs more = {}) {
    options.selection.reducers = evenly_all_reducers();
    Selector job(rows, labels, keep, options, std::move(more));
    job.finish();
    return job.selection();
}

// The same with each row's probability, so by the method sample; or by rare, where `fitting` shapes
// a density.
inline Selection select(const Matrix &rows, const Labels &labels, int64_t keep,
                        const FitOptions &fitting = FitOptions::for_selection()) {
    JobOptions options(EVENLY_JOB_SELECT);
    options.fit = fitting;
    options.selection.needs = EVENLY_NEED_PROBABILITIES;
    return select(rows, labels, keep, options);
}

inline Selection Model::select(const Matrix &rows, const Labels &labels, int64_t keep,
                               uint64_t seed, const evenly_parallel *parallel) const {
    JobOptions options(EVENLY_JOB_SELECT);
    options.fit.seed = seed;
    options.fit.threads = threads_of(parallel);
    SelectionInputs more;
    more.model = *this;
    Selector job(rows, labels, keep, options, more);
    while (job.step(parallel).done == 0) continue;
    return job.selection();
}

} // namespace v1
} // namespace evenly

#endif
