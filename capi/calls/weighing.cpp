// Weighing by any method: a fit of the rows, a fit of the targets, or the search for a shortcut.
#include "fit_options.hpp"
#include "shortcut/shortcut.hpp"
#include "weights.hpp"

using namespace evenly;

namespace {

using WeighingOptions = evenly_weighing_options;

struct Weighing {
    static constexpr uint64_t valid_tag = 0x65766e7765696768U;

    uint64_t tag = valid_tag;
    Fit *fit = nullptr; // one of these two
    Shortcut *shortcut = nullptr;
    int32_t threads = 1;
    Error failure{};

    evenly_fit *fit_handle() const { return reinterpret_cast<evenly_fit *>(fit); }
};

// Under regression its rows are the targets.
struct Request : ShortcutProblem {
    int64_t bytes = 0; // of the fit or the shortcut

    bool by_shortcut() const { return options.method == EVENLY_WEIGH_SHORTCUT; }
    Memory layout(Arena &arena, Weighing *&weighing) const {
        weighing = arena.put(Weighing{});
        return arena.take_aligned<uint8_t>(bytes);
    }
};

Status check_classes(const Request &request, Error *error) {
    const Labels labels = request.labels;
    if (labels.empty())
        return fail(error, EVENLY_BAD_ARGUMENT, "the method shortcut needs a label for each row");
    EVENLY_TRY(check_numbering(labels, request.fit_options.classes, "label", error));
    if (std::count(labels.begin(), labels.end(), labels[0]) < labels.size) return EVENLY_OK;
    return fail(error, EVENLY_BAD_DATA,
                "all rows have the same label, so no trait can stand in for it; the method "
                "shortcut needs two classes or more");
}

Status take_targets(const evenly_weighing_data &data, Request &request, Error *error) {
    if (request.by_shortcut())
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the method shortcut needs classes, so it cannot serve regression");
    if (data.targets == nullptr || data.labels != nullptr)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "regression needs a target for each row, and no labels");
    EVENLY_TRY(check_finite({data.targets, data.rows->rows}, "target", error));
    request.rows = evenly_matrix_f64(data.targets, data.rows->rows, 1);
    request.fit_options.reducer = EVENLY_REDUCE_NONE;
    request.fit_options.column_names = request.fit_options.class_names = nullptr;
    return EVENLY_OK;
}

Status read_request(const evenly_weighing_data *data, const WeighingOptions *options,
                    const FitOptions *fit_options, Request &request, Error *error) {
    EVENLY_REQUIRE(data);
    evenly_weighing_data given{};
    EVENLY_TRY(read_options(data, given, "data", error));
    EVENLY_TRY(check_shape(given.rows, "rows", error));
    if (given.rows->rows == 0) return fail(error, EVENLY_BAD_DATA, "there are no rows to weigh");
    request.options = defaults<WeighingOptions>();
    EVENLY_TRY(read_options(options, request.options, "the weighing options", error));
    EVENLY_TRY(check_options(request.options, error));

    request.rows = *given.rows;
    request.labels = labels_of(given.labels, given.rows->rows);
    request.fitter = reinterpret_cast<const ReducerFitter *>(evenly_all_reducers());
    request.fit_options = defaults<FitOptions>();
    EVENLY_TRY(read_fit_options(fit_options, request.labels, request.fit_options, error));
    if (request.options.regression != 0) EVENLY_TRY(take_targets(given, request, error));
    if (request.options.regression == 0 && given.targets != nullptr)
        return fail(error, EVENLY_BAD_ARGUMENT, "there are targets, so set regression to 1");

    if (request.by_shortcut()) {
        EVENLY_TRY(check_classes(request, error));
        return Shortcut::size(request, request.bytes, error);
    }
    FitSizes sizes;
    EVENLY_TRY(fit_sizes(request.rows, request.fit_options, *request.fitter, sizes, error));
    request.bytes = sizes.fit;
    return EVENLY_OK;
}

Status open_finished(const evenly_weighing *handle, const Weighing *&self, Error *error) {
    EVENLY_TRY(open_handle(handle, self, "weighing", error));
    if (self->fit != nullptr ? is_finished(*self->fit) : self->shortcut->done()) return EVENLY_OK;
    return fail(error, EVENLY_NOT_READY, "the weighing is not finished; step it until it is done");
}

Status open_shortcut(const evenly_weighing *handle, const Shortcut *&shortcut, Error *error) {
    const Weighing *self = nullptr;
    EVENLY_TRY(open_finished(handle, self, error));
    shortcut = self->shortcut;
    if (shortcut != nullptr) return EVENLY_OK;
    return fail(error, EVENLY_UNSUPPORTED, "only the method shortcut infers groups and suspects");
}

} // namespace

evenly_status evenly_weighing_options_init(size_t struct_size, evenly_weighing_options *options,
                                           evenly_error *error) {
    return write_struct(defaults<WeighingOptions>(), struct_size, options, "options", error);
}

evenly_status evenly_weighing_size(const evenly_weighing_data *data,
                                   const evenly_weighing_options *options,
                                   const evenly_fit_options *fit_options, size_t *size,
                                   evenly_error *error) {
    EVENLY_REQUIRE(size);
    Request request;
    EVENLY_TRY(read_request(data, options, fit_options, request, error));
    Weighing *unused = nullptr;
    return measure([&](Arena &arena) { request.layout(arena, unused); }, *size, error);
}

evenly_status evenly_weighing_init(const evenly_weighing_data *data,
                                   const evenly_weighing_options *options,
                                   const evenly_fit_options *fit_options,
                                   const evenly_weight_options *weight_options, void *memory,
                                   size_t memory_size, evenly_weighing **weighing,
                                   evenly_error *error) {
    EVENLY_REQUIRE(weighing);
    Request request;
    EVENLY_TRY(read_request(data, options, fit_options, request, error));
    EVENLY_TRY(check_matrix(&request.rows, "rows", error));
    WeightOptions rule = regression_weight_defaults(EVENLY_PRESET_DEFAULT);
    if (weight_options != nullptr || request.options.regression == 0)
        EVENLY_TRY(read_weight_options(weight_options, rule, error));

    Weighing *made = nullptr;
    Memory rest;
    EVENLY_TRY(place([&](Arena &arena) { rest = request.layout(arena, made); }, memory, memory_size,
                     "memory", error));
    made->threads = request.fit_options.threads;
    if (request.by_shortcut()) {
        made->shortcut = Shortcut::start(request, rest);
    } else {
        EVENLY_TRY(start_fit(request.rows, request.labels, request.fit_options, rule,
                             *request.fitter, rest, made->fit, error));
    }
    *weighing = reinterpret_cast<evenly_weighing *>(made);
    return EVENLY_OK;
}

evenly_status evenly_weighing_step(evenly_weighing *weighing, const evenly_parallel *parallel,
                                   evenly_progress *progress, evenly_error *error) {
    Weighing *self = nullptr;
    EVENLY_TRY(open_handle(weighing, self, "weighing", error));
    if (self->fit != nullptr) return evenly_fit_step(self->fit_handle(), parallel, progress, error);
    EVENLY_TRY(check_parallel(parallel, error));
    Progress now{};
    EVENLY_TRY(write_result(now, progress, "progress", error)); // refuse it before any work
    Error &failure = self->failure;
    if (failure.status == EVENLY_OK)
        failure.status =
            self->shortcut->step(Parallel(parallel).at_most(self->threads), now, &failure);
    if (failure.status == EVENLY_OK) return write_result(now, progress, "progress", error);
    if (error != nullptr) *error = failure;
    return failure.status;
}

evenly_status evenly_weighing_weights(const evenly_weighing *weighing, double *weights,
                                      evenly_weight_summary *summary, evenly_error *error) {
    const Weighing *self = nullptr;
    EVENLY_TRY(open_finished(weighing, self, error));
    if (self->fit != nullptr)
        return evenly_fit_weigh(self->fit_handle(), nullptr, weights, summary, error);

    const Span<const double> found = self->shortcut->weights();
    const GroupWeights &groups = self->shortcut->groups();
    WeightSummary full{};
    EVENLY_TRY(read_summary(summary, groups.classes(), full, error));
    if (weights != nullptr) std::copy(found.begin(), found.end(), weights);
    if (summary == nullptr) return EVENLY_OK;
    groups.describe(found, full);
    return write_result(full, summary, "summary", error);
}

evenly_status evenly_weighing_fit(const evenly_weighing *weighing, const evenly_fit **fit,
                                  evenly_error *error) {
    const Weighing *self = nullptr;
    EVENLY_TRY(open_finished(weighing, self, error));
    EVENLY_REQUIRE(fit);
    *fit = self->fit_handle();
    return EVENLY_OK;
}

evenly_status evenly_weighing_shortcut(const evenly_weighing *weighing,
                                       evenly_shortcut_summary *summary, evenly_error *error) {
    const Shortcut *shortcut = nullptr;
    EVENLY_TRY(open_shortcut(weighing, shortcut, error));
    return write_result(shortcut->summary(), summary, "summary", error);
}

evenly_status evenly_weighing_groups(const evenly_weighing *weighing, int32_t *looks,
                                     int32_t *groups, double *trust, evenly_error *error) {
    const Shortcut *shortcut = nullptr;
    EVENLY_TRY(open_shortcut(weighing, shortcut, error));
    for (int64_t row = 0; row < shortcut->weights().size; ++row) {
        if (looks != nullptr) looks[row] = shortcut->look(row);
        if (groups != nullptr) groups[row] = shortcut->group(row);
        if (trust != nullptr) trust[row] = shortcut->trust(row);
    }
    return EVENLY_OK;
}

evenly_status evenly_weighing_suspects(const evenly_weighing *weighing, int64_t *rows,
                                       int32_t *looks, evenly_error *error) {
    const Shortcut *shortcut = nullptr;
    EVENLY_TRY(open_shortcut(weighing, shortcut, error));
    const int64_t count = shortcut->summary().suspects;
    if (count > 0) EVENLY_REQUIRE(rows);
    shortcut->list_suspects({rows, count}, optional(looks, count));
    return EVENLY_OK;
}
