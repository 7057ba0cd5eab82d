// The collector of `evenly collect`: started from the flags, or resumed from --state.
#pragma once

#include "models/model.hpp"

namespace evenly::cli {

class CollectorStart {
  public:
    // Checks the flags and reads the model and the state, before any row is needed.
    explicit CollectorStart(Job &job);

    const std::optional<Model> &model() const { return model_; }
    // Makes a cold start for rows of this shape, or checks that they suit the state.
    Collector &begin(const std::string &file, size_t columns, int32_t classes);

  private:
    void resume(Job &job, const std::string &path);

    JobOptions options_;
    std::optional<Model> model_;
    std::optional<Collector> collector_;
};

} // namespace evenly::cli
