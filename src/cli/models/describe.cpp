#include "models/describe.hpp"

#include "models/options.hpp"

#include <cmath>

namespace evenly::cli {

const Field tau_field = {"tau", "strength of the weights (tau)"};
const Field ess_field = {"ess_fraction", "effective share of the rows (ESS)"};
const Field held_out_field = {"held_out_log_likelihood", "log-likelihood per held-out row"};

void summarise_model(Summary &summary, const Model &model, bool in_detail) {
    const evenly_model_info &info = model.info();
    const auto particular = [in_detail](const char *key) {
        return Field{key, in_detail ? key : ""};
    };
    const bool reduces = in_detail || info.reducer != EVENLY_REDUCE_NONE;
    summary.add({"reducer", reduces ? "columns reduced by" : ""},
                word_for("reducer", info.reducer));
    summary.add({"dimensions", reduces ? "  to dimensions" : ""}, int64_t{info.dimensions});
    summary.add(particular("scaling"), word_for("scaling", info.scaling));
    const Names densities = {"flow", "gaussian", "mixture", "none", "levels"};
    summary.add(particular("density"), densities.at(info.density));
    summary.add(particular("layers"), int64_t{info.layers});
    summary.add(particular("hidden"), int64_t{info.hidden});
    summary.add(particular("parameters"), info.parameters);
    if (in_detail)
        summary.add(particular("precision"),
                    word_for("precision", info.precision, EVENLY_JOB_LOAD));
    summary.add(particular("kernels"), word_for("kernels", info.kernels));
}

void summarise_training(Job &job, const Fit &fit) {
    Summary &summary = job.summary;
    const evenly_fit_summary training = fit.summary();
    summary.add({"training_rows", "rows used to fit the density"}, training.training_rows);
    summary.add({"held_out_rows", ""}, training.held_out_rows);
    summary.add({"outlier_rows", ""}, training.outlier_rows);
    summary.add({"epochs", "  passes over them"}, int64_t{training.epochs});
    summary.add({"best_epoch", ""}, int64_t{training.best_epoch});
    summary.add({"training_log_likelihood", ""}, training.training_log_likelihood);
    summary.add(held_out_field, training.held_out_log_likelihood);
    summary.add({"baseline_log_likelihood", "  before training"}, training.baseline_log_likelihood);
    if (options_for(job, EVENLY_JOB_FIT).fit.folds > 0)
        summary.add({"out_of_fold", "each row scored by a model that never saw it"}, true);
}

void warn_of_fit(Summary &summary, const Fit &fit, uint32_t flags) {
    const uint32_t raised = fit.summary().warnings & flags;
    for (uint32_t flag = 1; flag != 0; flag <<= 1)
        for (const std::string &sentence : fit.warnings(raised & flag))
            summary.warn_flag(flag, sentence.c_str());
    summary.warn_flags(raised);
}

void summarise_weights(Summary &summary, const Weighed &weights, const Dataset &data,
                       bool has_curve) {
    const auto of_curve = [has_curve](const char *label) { return has_curve ? label : ""; };
    summary.add({"tau", of_curve(tau_field.label.c_str())}, weights.summary.tau);
    summary.add(ess_field, weights.summary.ess_fraction);
    summary.add({"max_weight", "largest possible weight"}, weights.summary.max_weight);
    summary.add({"capped_rows", of_curve("rows whose weight was capped")},
                weights.summary.capped_rows);
    summary.add({"capped_share", of_curve("  their share of the weight")},
                weights.summary.capped_share);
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
    const std::vector<int64_t> rows =
        heaviest(weights, std::min<int64_t>(count, weights.size()), log_density);
    if (rows.empty()) return;
    SummaryTable table = {
        {"heaviest", "Heaviest rows (numbered from 0). Look at them: corrupt rows are rare too"},
        {{"row", "row"}, {"weight", "weight"}, {"log_density", "log-density"}},
        {}};
    table.shown_rows = rows.size();
    if (!data.labels.empty()) table.columns.push_back({"class", "class"});
    if (!data.targets.empty()) table.columns.push_back({"target", "target"});
    for (const int64_t row : rows) {
        table.rows.push_back(
            {row, weights[row], log_density.empty() ? std::nan("") : log_density[row]});
        if (!data.labels.empty())
            table.rows.back().emplace_back(data.classes.name(data.labels[row]));
        if (!data.targets.empty()) table.rows.back().emplace_back(data.targets[row]);
    }
    summary.add(std::move(table));
}

} // namespace evenly::cli
