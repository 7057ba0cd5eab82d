// A model and the memory that it lives in.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

// A weight for each row, with what the library says about them.
struct Weights {
    Weights(int64_t rows, int32_t classes);
    // For one library call to fill, with `class_shares`.
    evenly_weight_summary *summary_to_fill();

    std::vector<double> values;
    std::vector<double> class_shares;
    evenly_weight_summary summary = sized<evenly_weight_summary>();
};

class Model {
  public:
    // `owner` is the memory that the handle points into.
    Model(const evenly_model *handle, std::shared_ptr<const Memory> owner);
    // Reads the file that the flag names.
    static Model load(const Job &job, const std::string &flag = "--model");

    const evenly_model *handle() const { return handle_; }
    const evenly_model_info &info() const { return info_; }
    evenly_column_info column(int32_t number) const;
    evenly_class_info label(int32_t number) const;
    Schema schema() const;
    Names coordinate_names() const;
    Memory scratch(int32_t threads) const;

    void save(Output &output) const;
    // log p(x|y) if the data has labels and `by_label` is set; otherwise log p(x).
    std::vector<double> score(Job &job, const Dataset &data, bool by_label = true) const;
    Weights weigh(Job &job, const Dataset &data) const;
    // `info().dimensions` values a row.
    std::vector<double> transform(Job &job, const Dataset &data) const;

  private:
    const evenly_model *handle_;
    std::shared_ptr<const Memory> owner_;
    evenly_model_info info_ = sized<evenly_model_info>();
};

// Fails if labels are given to a model that has no classes.
void refuse_needless_labels(const Arguments &arguments, const Model &model);
// Fails if none are given to a model that has classes.
void require_labels(const Arguments &arguments, const Model &model);

} // namespace evenly::cli
