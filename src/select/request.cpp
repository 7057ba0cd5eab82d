#include "select/request.hpp"

#include "model/model.hpp"
#include "naming/kinds.hpp"
#include "table/table.hpp"
#include "weights/selection.hpp"

namespace evenly {
namespace {

constexpr double cover_ess = 0.8;
constexpr double rare_cap_share = 0.25; // of the budget. Rows at the cap are drawn by lot

Status check_method(const SelectionOptions &o, Error *error) {
    EVENLY_TRY(check_options(o, error));
    if (o.method == EVENLY_METHOD_COVER && (o.needs & EVENLY_NEED_PROBABILITIES) != 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the method cover gives rows no probabilities; use sample, which spreads them "
                    "the same way at random");
    return EVENLY_OK;
}

Status check_shapes(const SelectionRequest &request, Error *error) {
    const MatrixView &rows = request.rows;
    if (rows.rows == 0) return fail(error, EVENLY_BAD_DATA, "there are no rows to choose from");
    EVENLY_TRY(check_keep(request.keep, rows.rows, error));
    if (request.have.columns != rows.columns)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the rows in hand have %lld columns, but those to choose from have %lld; give "
                    "both the same columns",
                    lld(request.have.columns), lld(rows.columns));
    if (request.typical.columns != rows.columns || request.typical.rows == 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "typical has %lld rows of %lld columns; give some rows of %lld columns",
                    lld(request.typical.rows), lld(request.typical.columns), lld(rows.columns));
    if (request.labels.empty() && !request.have_labels.empty())
        return fail(
            error, EVENLY_BAD_ARGUMENT,
            "the rows in hand have labels, but those to choose from have none; leave them out");
    return request.model != nullptr ? request.model->check_width(rows, false, error)
                                    : Status{EVENLY_OK};
}

// Plain numbers beside a table, or given to a model of one, hold what that does.
Status share_schema(SelectionRequest &request, Error *error) {
    MatrixView &rows = request.rows;
    if (request.model != nullptr && rows.schema.is_plain() &&
        !request.model->parts.schema.is_plain())
        rows.schema = request.model->parts.schema;
    for (MatrixView *other : {&request.have, &request.typical}) {
        EVENLY_TRY(check_kinds(other->schema, rows.schema, "the rows to choose from", error));
        if (other->schema.is_plain() && !rows.schema.is_plain()) other->schema = rows.schema;
    }
    return EVENLY_OK;
}

Status check_column(const SelectionRequest &request, const char *name, Error *error) {
    if (name == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "a quota's column is NULL");
    Span<TableColumn> found;
    EVENLY_TRY(find_columns(*request.table, name, found, error));
    if (found.size == 1) return EVENLY_OK;
    return fail(error, EVENLY_BAD_DATA, "column %s is a list, which has no levels",
                Quoted(name).finish());
}

Status check_rules(const SelectionRequest &request, Error *error) {
    const bool covers = request.options.method == EVENLY_METHOD_COVER;
    if (request.has_rules() || (covers && !request.rows.schema.is_plain()))
        EVENLY_TRY(
            check_count(request.rows.rows, 1, INT32_MAX, "the number of a table's rows", error));
    if (!request.has_rules()) return EVENLY_OK;
    if (!covers)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "quotas and groups need the method cover, which gives no probabilities");
    if (request.table == nullptr || request.table->rows != request.rows.rows)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "quotas and groups need a table with a row for each row to choose from");
    if (request.group_column != nullptr)
        EVENLY_TRY(check_column(request, request.group_column, error));
    for (const evenly_quota &quota : request.quotas) {
        EVENLY_TRY(check_column(request, quota.column, error));
        if (quota.least < 0 || quota.most < 0)
            return fail(error, EVENLY_BAD_ARGUMENT, "the quota for %s is negative",
                        Quoted(quota.column).finish());
    }
    for (const evenly_quota &low : request.quotas)
        for (const evenly_quota &high : request.quotas)
            if (high.most > 0 && low.least > high.most &&
                request.column_named(low.column) == request.column_named(high.column))
                return fail(error, EVENLY_BAD_ARGUMENT,
                            "the levels of %s cannot have at least %lld rows and at most %lld",
                            Quoted(low.column).finish(), lld(low.least), lld(high.most));
    return EVENLY_OK;
}

} // namespace

Status SelectionRequest::settle(Error *error) {
    EVENLY_TRY(check_method(options, error));
    EVENLY_TRY(check_options(fit_options, error));
    EVENLY_TRY(check_options(model_weighting(), error));
    EVENLY_TRY(check_shapes(*this, error));
    EVENLY_TRY(share_schema(*this, error));
    EVENLY_TRY(choose_kernels(fit_options.kernels, kernels, error));

    const bool asks_for_density =
        model != nullptr ||
        !same_options(fit_options, selection_fit_defaults(),
                      EVENLY_TOPIC_DENSITY | EVENLY_TOPIC_FOLDS) ||
        !same_options(weight_options, selection_weight_defaults(), EVENLY_TOPIC_WEIGHTS);
    if (options.method == EVENLY_METHOD_AUTO) {
        // Programs that were written when rare was the only method get the rows that they got.
        by_model_alone = (asks_for_density || (options.needs & EVENLY_NEED_MODEL) != 0) &&
                         have.rows == 0 && priority.empty() && !has_rules() &&
                         options.distance == EVENLY_DISTANCE_AUTO;
        const bool draws = (options.needs & EVENLY_NEED_PROBABILITIES) != 0;
        options.method = by_model_alone ? EVENLY_METHOD_RARE
                         : draws        ? EVENLY_METHOD_SAMPLE
                                        : EVENLY_METHOD_COVER;
    }
    weighs_by_density = asks_for_density || !covers();
    return check_rules(*this, error);
}

int64_t SelectionRequest::column_named(const char *name) const {
    Span<TableColumn> found;
    static_cast<void>(find_columns(*table, name, found, nullptr));
    return found.data - table->columns.data;
}

bool SelectionRequest::has_density() const {
    return weighs_by_density || (options.needs & (EVENLY_NEED_RARITY | EVENLY_NEED_MODEL)) != 0;
}

int32_t SelectionRequest::coordinates() const {
    constexpr int64_t least_columns = 64, most_shorts = int64_t{1} << 28;
    if (options.coordinates != EVENLY_COORDINATES_AUTO) return options.coordinates;
    if (rows.columns < least_columns) return EVENLY_COORDINATES_FLOAT32;
    return times(rows.rows, rows.columns) > most_shorts ? EVENLY_COORDINATES_INT8
                                                        : EVENLY_COORDINATES_INT16;
}

const ReducerFitter &SelectionRequest::fitter() const {
    if (options.reducers == nullptr || fit_options.reducer == EVENLY_REDUCE_AUTO)
        return plain_reducer_fitter;
    return *reinterpret_cast<const ReducerFitter *>(options.reducers);
}

WeightOptions SelectionRequest::model_weighting() const {
    const WeightOptions usual = defaults<WeightOptions>();
    WeightOptions chosen = weight_options;
    if (chosen.ess_fraction == EVENLY_BY_METHOD) chosen.ess_fraction = usual.ess_fraction;
    if (chosen.cap_quantile == EVENLY_BY_METHOD) chosen.cap_quantile = usual.cap_quantile;
    return chosen;
}

WeightOptions SelectionRequest::weighting(int32_t reducer) const {
    WeightOptions chosen = model_weighting();
    if (weight_options.ess_fraction == EVENLY_BY_METHOD && chosen.tau == EVENLY_BY_METHOD) {
        if (covers())
            chosen.ess_fraction = cover_ess;
        else
            chosen.tau = keeping_tau(by_model_alone ? reducer : int32_t{EVENLY_REDUCE_NONE});
    }
    if (weight_options.cap_quantile == EVENLY_BY_METHOD && !covers() && !by_model_alone)
        chosen.cap_quantile =
            std::max(chosen.cap_quantile, 1 - rare_cap_share * static_cast<double>(keep) /
                                                  static_cast<double>(rows.rows));
    return chosen;
}

} // namespace evenly
