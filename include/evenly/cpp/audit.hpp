// The slices where a model does worst; audit.h explains each part. Include evenly.hpp, not this
// file.
#ifndef EVENLY_CPP_AUDIT_HPP
#define EVENLY_CPP_AUDIT_HPP

#include "labels.hpp"
#include "matrix.hpp"
#include "options.hpp"

namespace evenly {
inline namespace v1 {

struct Condition {
    int32_t test; // EVENLY_TEST_*
    std::string text;
    std::string name; // empty for a cluster
    int32_t column;   // -1 for the label and for a cluster
    std::vector<std::string> levels;
    std::vector<double> keys;
    double low, high;
    bool includes_low, includes_high;
};

struct Slice {
    std::string text;
    std::vector<Condition> conditions;
    int64_t rows, confirming_rows;
    double share;
    double loss, low, high; // on the confirming rows, with its confidence interval
    double observed_loss;
    double gamma, worst_case;
    std::vector<int64_t> examples;
};

// An audit, under way or done. The numbers of its rows and losses must stay in place until the last
// step.
class Audit {
  public:
    Audit(const Matrix &rows, Span<double> losses, const Labels &labels = {},
          const AuditOptions &options = {}, std::string label_name = "class")
        : held_(std::make_shared<const Held>(rows.arranged(), labels, std::move(label_name))),
          threads_(options.threads) {
        auto data = detail::blank<evenly_audit_data>();
        data.rows = &held_->rows;
        data.losses = losses.data();
        data.loss_count = losses.size();
        data.names = held_->names.get();
        data.labels = held_->labels.data(held_->rows.rows);
        data.classes = held_->labels.classes();
        data.class_names = held_->class_names.get();
        data.label_name = held_->label_name.c_str();
        audit_ = {detail::Memory(evenly_audit_size, &data, &options), evenly_audit_init, &data,
                  &options};
    }

    evenly_progress step(const evenly_parallel *parallel = nullptr) {
        return detail::output<evenly_progress>(evenly_audit_step, audit_.get(), parallel);
    }
    void finish() { detail::finish(*this, threads_); }

    evenly_audit_summary summary() const {
        return detail::output<evenly_audit_summary>(evenly_audit_describe, audit_.get());
    }

    std::vector<Slice> slices() const {
        std::vector<Slice> all;
        for (int32_t number = 0, count = summary().slices; number < count; ++number) {
            const evenly_slice told = describe(number);
            all.push_back({told.text,
                           {},
                           told.rows,
                           told.confirming_rows,
                           told.share,
                           told.loss,
                           told.low,
                           told.high,
                           told.observed_loss,
                           told.gamma,
                           told.worst_case,
                           {told.examples, told.examples + told.example_count}});
            for (int32_t k = 0; k < told.conditions; ++k)
                all.back().conditions.push_back(condition(number, k));
        }
        return all;
    }

    // For every row, the number of the first slice that holds it, or -1.
    std::vector<int32_t> assign() const {
        auto numbers = detail::room<int32_t>(summary().rows);
        detail::call(evenly_audit_assign, audit_.get(), numbers.data());
        return numbers;
    }

    std::vector<int64_t> rows(int32_t slice) const {
        auto numbers = detail::room<int64_t>(describe(slice).rows);
        detail::call(evenly_audit_rows, audit_.get(), slice, numbers.data());
        return numbers;
    }

  private:
    // What the library borrows.
    struct Held {
        Held(Matrix given_rows, Labels given_labels, std::string name)
            : rows(std::move(given_rows)), labels(std::move(given_labels)),
              label_name(std::move(name)), columns(rows.column_set()), names(columns.names),
              class_names(labels.names()) {}

        Matrix rows;
        Labels labels;
        std::string label_name;
        ColumnSet columns;
        detail::CStrings names, class_names;
    };

    evenly_slice describe(int32_t slice) const {
        return detail::output<evenly_slice>(evenly_audit_slice, audit_.get(), slice);
    }

    Condition condition(int32_t slice, int32_t number) const {
        const auto told =
            detail::output<evenly_condition>(evenly_audit_condition, audit_.get(), slice, number);
        return {told.test,
                told.text,
                told.name != nullptr ? told.name : "",
                told.column,
                {told.levels, told.levels + told.level_count},
                {told.keys, told.keys + told.level_count},
                told.low,
                told.high,
                told.includes_low != 0,
                told.includes_high != 0};
    }

    std::shared_ptr<const Held> held_;
    int32_t threads_;
    detail::Handle<evenly_audit> audit_;
};

// A finished audit.
inline Audit audit(const Matrix &rows, Span<double> losses, const Labels &labels = {},
                   const AuditOptions &options = {}) {
    Audit job(rows, losses, labels, options);
    job.finish();
    return job;
}

} // namespace v1
} // namespace evenly

#endif
