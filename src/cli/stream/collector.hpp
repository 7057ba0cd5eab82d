// A collector and its memory: started from the flags, or resumed from --state.
#pragma once

#include "models/model.hpp"

namespace evenly::cli {

FlagGroup collector_flags(); // the options that a saved state holds

class Collector {
  public:
    // Checks the flags and reads the model and the state, before any row is needed.
    explicit Collector(Job &job);

    const std::optional<Model> &model() const { return model_; }

    // Makes a cold start for rows of this shape, or checks that they suit the state.
    void begin(const std::string &file, size_t columns, int32_t classes);

    evenly_collector_info info() const;
    std::vector<evenly_decision> offer(const Matrix &rows, const int32_t *labels);
    // Finishes the fit that is due, if any.
    void refit();
    // The reservoir's row numbers and probabilities, slot by slot.
    void read(std::vector<int64_t> &rows, std::vector<double> &probabilities) const;
    void save(Output &output) const;

  private:
    void resume(const std::string &path);

    Job &job_;
    evenly_collector_options options_;
    evenly_fit_options fitting_;
    std::optional<Model> model_;
    Memory memory_;
    evenly_collector *handle_ = nullptr;
};

} // namespace evenly::cli
