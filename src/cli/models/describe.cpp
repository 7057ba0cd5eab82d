#include "models/describe.hpp"

#include "models/options.hpp"

#include <cmath>

namespace evenly::cli {

void summarise_model(Summary &summary, const Model &model, bool in_detail) {
    const evenly_model_info &info = model.info();
    const auto detail = [in_detail](const char *key) { return Field{key, in_detail ? key : ""}; };
    summary.add({"reducer", "reducer"}, choice_name(reducers, info.reducer));
    summary.add({"dimensions", "dimensions"}, int64_t{info.dimensions});
    summary.add(detail("scaling"), choice_name(scalings, info.scaling));
    summary.add(detail("layers"), int64_t{info.layers});
    summary.add(detail("hidden"), int64_t{info.hidden});
    summary.add(detail("parameters"), info.parameters);
    summary.add(detail("kernels"), choice_name(kernel_sets, info.kernels));
}

void summarise_training(Summary &summary, const Fit &fit) {
    const evenly_fit_summary training = fit.summary();
    summary.add({"training_rows", "training rows"}, training.training_rows);
    summary.add({"held_out_rows", ""}, training.held_out_rows);
    summary.add({"outlier_rows", ""}, training.outlier_rows);
    summary.add({"epochs", "epochs"}, int64_t{training.epochs});
    summary.add({"best_epoch", ""}, int64_t{training.best_epoch});
    summary.add({"training_log_likelihood", ""}, training.training_log_likelihood);
    summary.add({"held_out_log_likelihood", "held-out log-likelihood"},
                training.held_out_log_likelihood);
    summary.add({"baseline_log_likelihood", "  before training"}, training.baseline_log_likelihood);
    if (fit.out_of_fold()) summary.add({"out_of_fold", "out of fold"}, true);
}

void warn_of_fit(Summary &summary, const Fit &fit, uint32_t flags) {
    const uint32_t raised = fit.summary().warnings & flags;
    for (uint32_t flag = 1; flag != 0; flag <<= 1)
        if ((raised & flag) != 0)
            summary.warn_flag(flag, evenly_fit_warning_text(fit.handle(), flag));
    summary.warn_flags(raised);
}

void summarise_weights(Summary &summary, const Weights &weights, const Dataset &data) {
    summary.add({"tau", "tau"}, weights.summary.tau);
    summary.add({"ess_fraction", "effective share of rows (ESS/n)"}, weights.summary.ess_fraction);
    summary.add({"max_weight", "largest possible weight"}, weights.summary.max_weight);
    summary.add({"capped_rows", "rows at the cap"}, weights.summary.capped_rows);
    summary.add({"capped_share", "  their share of the weight"}, weights.summary.capped_share);
    summary.warn_flags(weights.summary.warnings);
    if (data.labels.empty()) return;

    std::vector<int64_t> rows(data.classes.count);
    for (const int32_t label : data.labels) ++rows[label];
    SummaryTable table = {{"classes", "Classes"},
                          {{"name", "class"}, {"rows", "rows"}, {"share", "share of the weight"}},
                          {}};
    for (int32_t i = 0; i < data.classes.count; ++i)
        table.rows.push_back({data.classes.name(i), rows[i], weights.class_shares[i]});
    summary.add(std::move(table));
}

void summarise_heaviest(Summary &summary, const std::vector<double> &weights,
                        const std::vector<double> &log_density, const Dataset &data,
                        int64_t count) {
    const auto total = static_cast<int64_t>(weights.size());
    std::vector<int64_t> rows(std::min(count, total));
    if (rows.empty()) return;
    call(evenly_heaviest, weights.data(), data_or_null(log_density), total, std::min(count, total),
         rows.data());
    SummaryTable table = {
        {"heaviest", "Heaviest rows, from 0. Rare rows weigh much, and so does junk"},
        {{"row", "row"}, {"weight", "weight"}, {"log_density", "log-density"}},
        {}};
    table.shown_rows = rows.size();
    if (!data.labels.empty()) table.columns.push_back({"class", "class"});
    for (const int64_t row : rows) {
        table.rows.push_back(
            {row, weights[row], log_density.empty() ? std::nan("") : log_density[row]});
        if (!data.labels.empty())
            table.rows.back().emplace_back(data.classes.name(data.labels[row]));
    }
    summary.add(std::move(table));
}

} // namespace evenly::cli
