// Saved models, and a model's results for a whole data set.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

// Reads the file that the flag names.
Model load_model(Job &job, const std::string &flag = "--model");
// Writes to the output that the flag names, in the --precision.
void save_model(Job &job, const Model &model, const std::string &flag = "--save-model");
// The one that --model names, after refusing the flags that do not go with it.
Model open_saved_model(Job &job, bool recalibrates);
// Fails if no labels are given to a model that has classes.
void require_labels(const Arguments &arguments, const Model &model);

Schema schema_of(const Model &model);
Names coordinate_names(const Model &model);

// log p(x|y) if the data has labels and `by_label` is set; otherwise log p(x).
std::vector<double> score(Job &job, const Model &model, const Dataset &data, bool by_label = true);
// `info().dimensions` values a row.
std::vector<double> transform(Job &job, const Model &model, const Dataset &data);

} // namespace evenly::cli
