// A fitted model. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_MODEL_HPP
#define EVENLY_CPP_MODEL_HPP

#include "matrix.hpp"
#include "weights.hpp"

namespace evenly {
inline namespace v1 {

// The flow at some coordinates. Points have `dimensions` values each, row after row.
struct Forward {
    std::vector<double> latent;
    std::vector<double> log_density;
    std::vector<double> gradient;
};

// Read-only, so threads may share it. Copies are cheap, and share its memory.
class Model {
  public:
    // The bytes are copied.
    static Model load(Bytes bytes, int32_t kernels = EVENLY_KERNELS_AUTO) {
        return load(bytes, kernels, EVENLY_PRECISION_SAVED);
    }
    static Model load(Bytes bytes, int32_t kernels, int32_t precision) {
        LoadOptions options;
        options.kernels = kernels;
        options.precision = precision;
        detail::Memory memory(evenly_model_load_size, bytes.data, bytes.size, &options);
        return Model({std::move(memory), evenly_model_load, bytes.data, bytes.size, &options});
    }

    // A flow trained elsewhere. It weighs after Fit::calibrate.
    static Model import_flow(evenly_flow_arrays arrays) {
        arrays.struct_size = sizeof arrays;
        return Model(
            {detail::Memory(evenly_model_import_size, &arrays), evenly_model_import, &arrays});
    }

    // A copy of a model that the C ABI gave.
    static Model copy_of(const evenly_model *model) {
        const auto kernels =
            detail::output<evenly_model_info>(evenly_model_describe, model).kernels;
        return load(save(model), kernels);
    }

    std::string save() const { return save(handle()); }
    // With the flow's weights in this EVENLY_PRECISION_*.
    std::string save(int32_t precision) const {
        return precision == EVENLY_PRECISION_SAVED ? save()
                                                   : load(save(), info_.kernels, precision).save();
    }
    const evenly_model *handle() const { return model_ ? model_->get() : nullptr; }

    const evenly_model_info &info() const { return info_; }
    evenly_column_info column(int32_t number) const {
        return detail::output<evenly_column_info>(evenly_model_describe_column, handle(), number);
    }
    evenly_class_info class_info(int32_t number) const {
        return detail::output<evenly_class_info>(evenly_model_describe_class, handle(), number);
    }

    const ColumnSet &columns() const { return *columns_; }
    const Classes &classes() const { return *classes_; }

    // Labels as this model's class numbers, and named rows with its columns. Every method below
    // does both itself.
    Labels number(const Labels &labels) const {
        if (labels && info_.classes == 0)
            throw Error(EVENLY_BAD_ARGUMENT, "the model was fitted without labels; leave them out");
        return labels && classes_ ? labels.among(classes()) : labels;
    }
    Matrix arrange(const Matrix &rows) const { return columns_ ? rows.arranged(*columns_) : rows; }

    // log p(x|y) with labels, and log p(x) without.
    std::vector<double> score(const Matrix &rows, const Labels &labels = {},
                              const evenly_parallel *parallel = nullptr) const {
        const auto memory = scratch(parallel);
        const Matrix used = arrange(rows);
        auto log_density = detail::room<double>(rows.rows);
        detail::call(evenly_model_score, handle(), &used, number(labels).data(rows.rows), parallel,
                     memory.data(), memory.size(), log_density.data());
        return log_density;
    }

    // By the stored calibration; the weights are not rescaled to this batch.
    Weighed weigh(const Matrix &rows, const Labels &labels = {},
                  const evenly_parallel *parallel = nullptr) const {
        const auto memory = scratch(parallel);
        const Matrix used = arrange(rows);
        return detail::weighed(rows.rows, info_.classes, evenly_model_weigh, handle(), &used,
                               number(labels).data(rows.rows), parallel, memory.data(),
                               memory.size());
    }

    // Exactly `keep` rows, by the method rare. For other options, give the model to a Selector.
    Selection select(const Matrix &rows, const Labels &labels, int64_t keep, uint64_t seed = 0,
                     const evenly_parallel *parallel = nullptr) const;

    // `dimensions` coordinates for each row, row after row. The next three work on coordinates.
    std::vector<double> transform(const Matrix &rows,
                                  const evenly_parallel *parallel = nullptr) const {
        const auto memory = scratch(parallel);
        const Matrix used = arrange(rows);
        auto coordinates = points(rows.rows);
        detail::call(evenly_model_transform, handle(), &used, parallel, memory.data(),
                     memory.size(), coordinates.data());
        return coordinates;
    }

    Forward forward(const Matrix &coordinates, const Labels &labels = {}) const {
        const auto memory = scratch(nullptr);
        const int64_t count = coordinates.rows;
        Forward result{points(count), detail::room<double>(count), points(count)};
        detail::call(evenly_model_forward, handle(), &coordinates, number(labels).data(count),
                     memory.data(), memory.size(), result.latent.data(), result.log_density.data(),
                     result.gradient.data());
        return result;
    }

    std::vector<double> inverse(const Matrix &latent, const Labels &labels = {}) const {
        const auto memory = scratch(nullptr);
        auto coordinates = points(latent.rows);
        detail::call(evenly_model_inverse, handle(), &latent, number(labels).data(latent.rows),
                     memory.data(), memory.size(), coordinates.data());
        return coordinates;
    }

    std::vector<double> sample(int64_t count, const Labels &labels = {}, uint64_t seed = 0) const {
        const auto memory = scratch(nullptr);
        auto coordinates = points(count);
        detail::call(evenly_model_sample, handle(), number(labels).data(count), count, seed,
                     memory.data(), memory.size(), coordinates.data());
        return coordinates;
    }

  private:
    using Handle = detail::Handle<const evenly_model>;

    explicit Model(Handle model)
        : model_(std::make_shared<const Handle>(std::move(model))),
          info_(detail::output<evenly_model_info>(evenly_model_describe, handle())) {
        ColumnSet used = {info_.columns, {}, "the model"};
        used.origin.model = model_->shared();
        Classes known = {info_.classes, {}, info_.loose_labels != 0};
        for (int32_t i = 0; i < info_.columns; ++i)
            if (const char *name = column(i).name) used.names.emplace_back(name);
        for (int32_t i = 0; i < info_.classes; ++i)
            if (const char *name = class_info(i).name) known.names.emplace_back(name);
        columns_ = std::make_shared<const ColumnSet>(std::move(used));
        classes_ = std::make_shared<const Classes>(std::move(known));
    }

    static std::string save(const evenly_model *model) {
        std::string bytes(detail::output<size_t>(evenly_model_save_size, model), '\0');
        detail::call(evenly_model_save, model, bytes.data(), bytes.size());
        return bytes;
    }

    static int32_t threads_of(const evenly_parallel *parallel) {
        return static_cast<int32_t>(parallel != nullptr ? parallel->threads : 1);
    }

    detail::Memory scratch(const evenly_parallel *parallel) const {
        return detail::Memory(evenly_model_scratch_size, handle(), threads_of(parallel));
    }

    std::vector<double> points(int64_t count) const {
        return detail::room<double>(count, info_.dimensions);
    }

    std::shared_ptr<const Handle> model_;
    evenly_model_info info_;
    std::shared_ptr<const ColumnSet> columns_;
    std::shared_ptr<const Classes> classes_;
};

} // namespace v1
} // namespace evenly

#endif
