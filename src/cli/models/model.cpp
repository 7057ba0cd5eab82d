#include "models/model.hpp"

#include "models/options.hpp"

namespace evenly::cli {
namespace {

constexpr int64_t rows_between_progress = 1 << 15;

// Calls `work(rows, first_row)` on one piece after another, so that progress can be shown.
template <class Work>
void in_pieces(Job &job, const Dataset &data, const std::string &activity, Work work) {
    const int64_t rows = data.rows.rows();
    for (int64_t first = 0; first < rows; first += rows_between_progress) {
        job.progress.show(static_cast<double>(first) / rows, activity);
        const Matrix piece = data.rows.slice(first, std::min(rows_between_progress, rows - first));
        data.blame([&] { work(piece.view, first); }, first);
    }
}

} // namespace

Weights::Weights(int64_t rows, int32_t classes) : values(rows), class_shares(classes) {}

evenly_weight_summary *Weights::summary_to_fill() {
    summary.class_capacity = static_cast<int64_t>(class_shares.size());
    summary.class_shares = data_or_null(class_shares);
    return &summary;
}

Model::Model(const evenly_model *handle, std::shared_ptr<const Memory> owner)
    : handle_(handle), owner_(std::move(owner)) {
    call(evenly_model_describe, handle_, &info_);
}

Model Model::load(const Job &job, const std::string &flag) {
    evenly_load_options options;
    call(evenly_load_options_init, sizeof options, &options);
    options.kernels = chosen_kernels(job.arguments);
    Input input = Input::open(job.arguments.text(flag));
    const SharedBytes file = input.whole();
    return about(input.name(), [&] {
        const auto memory = std::make_shared<const Memory>(Memory::for_call(
            evenly_model_load_size, file.bytes.data(), file.bytes.size(), &options));
        const evenly_model *handle = nullptr;
        call(evenly_model_load, file.bytes.data(), file.bytes.size(), &options, memory->data(),
             memory->size(), &handle);
        return Model(handle, memory);
    });
}

evenly_column_info Model::column(int32_t number) const {
    auto description = sized<evenly_column_info>();
    call(evenly_model_describe_column, handle_, number, &description);
    return description;
}

evenly_class_info Model::label(int32_t number) const {
    auto description = sized<evenly_class_info>();
    call(evenly_model_describe_class, handle_, number, &description);
    return description;
}

Schema Model::schema() const {
    Schema schema = {{static_cast<size_t>(info_.columns), {}, "the model"}, {info_.classes, {}}};
    for (int32_t i = 0; i < info_.columns; ++i)
        if (const char *name = column(i).name) schema.columns.names.emplace_back(name);
    for (int32_t i = 0; i < info_.classes; ++i)
        if (const char *name = label(i).name) schema.classes.names.emplace_back(name);
    return schema;
}

Names Model::coordinate_names() const {
    if (info_.dimensions == 0)
        throw Failure(
            "the model has no coordinates, as all the rows that it was fitted to are equal");
    Names names;
    if (info_.reducer != EVENLY_REDUCE_NONE) {
        for (int32_t i = 0; i < info_.dimensions; ++i)
            names.push_back(concat(choice_name(reducers, info_.reducer), "_", i));
        return names;
    }
    for (int32_t i = 0; i < info_.columns; ++i) {
        const evenly_column_info described = column(i);
        if (described.use == EVENLY_COLUMN_USED)
            names.push_back(described.name != nullptr ? described.name : concat("column_", i));
    }
    return names;
}

Memory Model::scratch(int32_t threads) const {
    return Memory::for_call(evenly_model_scratch_size, handle_, threads);
}

void Model::save(Output &output) const {
    const Memory bytes = Memory::for_call(evenly_model_save_size, handle_);
    call(evenly_model_save, handle_, bytes.data(), bytes.size());
    output.write(bytes.bytes());
}

std::vector<double> Model::score(Job &job, const Dataset &data, bool by_label) const {
    std::vector<double> log_density(data.rows.rows());
    const Memory memory = scratch(job.threads());
    in_pieces(job, data, "scoring rows", [&](const evenly_matrix &rows, int64_t first) {
        const int32_t *labels = by_label && !data.labels.empty() ? &data.labels[first] : nullptr;
        call(evenly_model_score, handle_, &rows, labels, job.parallel(), memory.data(),
             memory.size(), &log_density[first]);
    });
    return log_density;
}

Weights Model::weigh(Job &job, const Dataset &data) const {
    Weights weights(data.rows.rows(), info_.classes);
    const Memory memory = scratch(job.threads());
    job.progress.show("weighing rows"); // in one call, since the summary is of all the rows
    data.blame([&] {
        call(evenly_model_weigh, handle_, &data.rows.view, data_or_null(data.labels),
             job.parallel(), memory.data(), memory.size(), weights.values.data(),
             weights.summary_to_fill());
    });
    return weights;
}

std::vector<double> Model::transform(Job &job, const Dataset &data) const {
    std::vector<double> coordinates(data.rows.rows() * info_.dimensions);
    if (coordinates.empty()) return coordinates;
    const Memory memory = scratch(job.threads());
    in_pieces(job, data, "transforming rows", [&](const evenly_matrix &rows, int64_t first) {
        call(evenly_model_transform, handle_, &rows, job.parallel(), memory.data(), memory.size(),
             &coordinates[first * info_.dimensions]);
    });
    return coordinates;
}

void refuse_needless_labels(const Arguments &arguments, const Model &model) {
    if (model.info().classes == 0)
        arguments.refuse(Names{"--labels", "--label-column"},
                         "on a model that was fitted without labels; leave it out, or fit with it");
}

void require_labels(const Arguments &arguments, const Model &model) {
    if (model.info().classes > 0 && !has_labels(arguments))
        throw UsageError("this model was fitted with labels and needs them here; give --labels or "
                         "--label-column");
}

} // namespace evenly::cli
