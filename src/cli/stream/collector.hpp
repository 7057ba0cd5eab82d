// The collector of `evenly collect`: started from the flags, or resumed from --state.
#pragma once

#include "models/model.hpp"

namespace evenly::cli {

class CollectorStart {
  public:
    // Checks the flags and reads the model and the state, before any row is needed.
    explicit CollectorStart(Job &job);

    const std::optional<Model> &model() const { return model_; }
    // The features of the model or the state; none if the stream is to settle them.
    std::optional<ColumnSet> columns() const;
    int64_t rows() const {
        return collector_ ? collector_->info().rows : 0;
    } // seen in earlier runs
    // Makes a cold start for rows like these, or checks that their labels suit the state.
    Collector &begin(const Dataset &first);

  private:
    void resume(Job &job, const std::string &path);

    JobOptions options_;
    std::optional<Model> model_;
    std::optional<Collector> collector_;
};

} // namespace evenly::cli
