#include "selection/selected.hpp"

namespace evenly::cli {

const Choices methods = {
    {"cover", EVENLY_METHOD_COVER}, {"sample", EVENLY_METHOD_SAMPLE}, {"rare", EVENLY_METHOD_RARE}};
const Choices distances = {{"auto", EVENLY_DISTANCE_AUTO},
                           {"table", EVENLY_DISTANCE_TABLE},
                           {"cosine", EVENLY_DISTANCE_COSINE},
                           {"euclidean", EVENLY_DISTANCE_EUCLIDEAN}};

namespace {

constexpr int64_t most_unusual = 3;

std::optional<Dataset> read_in_hand(Job &job, const Dataset &data) {
    const Arguments &arguments = job.arguments;
    if (data.labels.empty()) arguments.refuse(Names{"--have-labels"}, "without labels for DATA");
    if (!arguments.has("--have")) {
        arguments.refuse(Names{"--have-labels"}, "without --have");
        return {};
    }
    Schema schema = data.schema();
    schema.classes.open = true;
    return load_data(job, &schema, {"--have", "--have-labels"});
}

// The library's message about one of the other inputs should name that input's file.
std::string file_at_fault(const Arguments &arguments, const LibraryFailure &failure) {
    if (starts_with(failure.error.message, "the priority")) return arguments.text("--priority");
    if (starts_with(failure.error.message, "among the rows in hand"))
        return arguments.text("--have");
    return "";
}

} // namespace

FlagGroup selection_flags() {
    return {"Choosing",
            {{"--method", choice_list(methods),
              "cover (the default) leaves no row far from a kept one; sample draws such rows at "
              "random, with known chances; rare finds the rarest"},
             {"--distance", choice_list(distances),
              "auto is cosine for embeddings, and otherwise table"},
             {"--have", "DATA", "Rows already in hand, which the new ones add to", Takes::table},
             {"--have-labels", "FILE[:COLUMN]", "Their classes, where DATA's come from --labels",
              Takes::column},
             {"--priority", "FILE[:COLUMN]",
              "For each row, a value from 0 that multiplies its weight", Takes::column}}};
}

int64_t chosen_keep(const Arguments &arguments) {
    return parse_integer("--keep", arguments.text("--keep"), 1, EVENLY_MAX_ROWS);
}

void check_keep(int64_t keep, const RowCount &count, std::string_view advice) {
    if (keep > count.rows)
        throw Failure(concat("--keep is ", keep, " but ", count.file, " has only ",
                             counted(count.rows, "row"), "; keep fewer", advice));
}

Selected::Selected(Job &job, const Dataset &data, SelectionSettings settings)
    : data_(data), keep_(settings.keep), out_of_fold_(settings.fitting.folds > 0) {
    const Arguments &arguments = job.arguments;
    evenly_selection_options options;
    call(evenly_selection_options_init, sizeof options, &options);
    overlay(options.method, arguments.choice("--method", methods));
    overlay(options.distance, arguments.choice("--distance", distances));
    options.needs = settings.needs;
    options.in_order = settings.in_order ? 1 : 0;
    options.reducers = evenly_all_reducers();

    const std::optional<Dataset> in_hand = read_in_hand(job, data);
    std::vector<double> priority;
    if (arguments.has("--priority"))
        priority = read_number_list(arguments, "--priority", data.count(), job.summary);
    auto inputs = sized<evenly_selection_data>();
    inputs.rows = &data.rows.view;
    inputs.labels = data_or_null(data.labels);
    inputs.priority = data_or_null(priority);
    inputs.model = settings.model != nullptr ? settings.model->handle() : nullptr;
    if (in_hand) {
        in_hand_ = in_hand->rows.rows();
        inputs.have = &in_hand->rows.view;
        inputs.have_labels = data_or_null(in_hand->labels);
    }

    const NamedOptions fitting(settings.fitting, data);
    try {
        data.blame([&] {
            memory_ = std::make_shared<const Memory>(
                Memory::for_call(evenly_selection_size, &inputs, keep_, &options, &fitting.options,
                                 &settings.weighting));
            call(evenly_selection_init, &inputs, keep_, &options, &fitting.options,
                 &settings.weighting, memory_->data(), memory_->size(), &handle_);
            job.run_steps(evenly_selection_step, handle_);
        });
    } catch (const LibraryFailure &failure) {
        const std::string file = file_at_fault(arguments, failure);
        if (file.empty()) throw;
        throw Failure(concat(file, ": ", failure.error.message));
    }
    call(evenly_selection_describe, handle_, &summary_);
}

std::vector<int64_t> Selected::rows() const {
    std::vector<int64_t> rows(keep_);
    call(evenly_selection_rows, handle_, rows.data());
    return rows;
}

std::vector<double> Selected::probabilities() const {
    std::vector<double> values(data_.rows.rows());
    call(evenly_selection_probabilities, handle_, values.data());
    return values;
}

std::vector<KeptRow> Selected::explained() const {
    const int64_t listed = std::min(most_unusual, data_.rows.columns());
    std::vector<int64_t> order(keep_);
    std::vector<double> stands_for(keep_), rarity(keep_), deviations(keep_ * listed);
    std::vector<int32_t> columns(keep_ * listed);
    auto wanted = sized<evenly_explanation>();
    wanted.listed = static_cast<int32_t>(listed);
    wanted.order = order.data();
    wanted.stands_for = stands_for.data();
    wanted.rarity = rarity.data();
    wanted.columns = columns.data();
    wanted.deviations = deviations.data();
    call(evenly_selection_explain, handle_, &wanted);

    std::vector<KeptRow> kept;
    for (const int64_t row : rows()) {
        const auto i = static_cast<int64_t>(kept.size());
        kept.push_back({row, order[i], data_.class_name(row), stands_for[i], rarity[i], {}});
        for (int64_t k = i * listed; k < (i + 1) * listed; ++k)
            kept.back().unusual.push_back(
                {data_.column_name(columns[k]), data_.rows.at(row, columns[k]), deviations[k]});
    }
    return kept;
}

Gaps Selected::gaps(int64_t count) const {
    Gaps gaps{std::vector<double>(count), std::vector<double>(count)};
    call(evenly_selection_gaps, handle_, count, gaps.kept.data(), gaps.at_random.data());
    return gaps;
}

std::optional<Fit> Selected::fit() const {
    const evenly_fit *fit = nullptr;
    call(evenly_selection_fit, handle_, &fit);
    if (fit == nullptr) return {};
    return Fit(memory_, fit, data_, out_of_fold_);
}

void Selected::summarise(Summary &summary) const {
    summary.add({"method", "method"}, choice_name(methods, summary_.method));
    summary.add({"distance", "distance"}, choice_name(distances, summary_.distance));
    if (in_hand_ > 0) summary.add({"in_hand", "in hand"}, in_hand_);
    summary.add({"kept", "kept"}, keep_);
    summary.add({"mean_gap", "mean distance to a kept row"}, summary_.mean_gap);
    summary.add({"random_mean_gap", "  with as many kept at random"}, summary_.random_mean_gap);
    summary.add({"far_gap", "99% of the rows lie within"}, summary_.far_gap);
    summary.add({"random_far_gap", "  with as many kept at random"}, summary_.random_far_gap);
    summary.add({"copies", ""}, summary_.copies);
    if (summary_.copies > 0)
        summary.warn(concat("the distinct rows ran out, so the kept rows include ",
                            counted(summary_.copies, "repeat"), "; keep ", keep_ - summary_.copies,
                            " to have none"));
}

} // namespace evenly::cli
