// The classes of a stream, which must be known before its rows, and each batch's labels.
#pragma once

#include "data/dataset.hpp"

namespace evenly::cli {

// Fails, before any input is opened, if the flags cannot give the classes in time. `known` are
// those of a model or a state, or null.
void check_stream_labels(const Arguments &arguments, const Classes *known);

class StreamLabels {
  public:
    // Sets the classes of `data`.
    StreamLabels(Job &job, Dataset &data, const Classes *known);

    // Sets its labels, for the rows of `cells`, which come after the `first` that have had theirs.
    void take(Dataset &data, const Cells &cells, int64_t first) const;
    void check_end(const Dataset &data, int64_t rows) const;

  private:
    Classes find(const Dataset &data, const TextColumn &listed) const;
    [[noreturn]] void refuse_count(const Dataset &data, const std::string &rows) const;

    Job &job_;
    std::vector<int32_t> listed_; // from --labels
};

} // namespace evenly::cli
