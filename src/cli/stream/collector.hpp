// The collector of `evenly collect`: started from the flags, or resumed from --state.
#pragma once

#include "files/lock.hpp"
#include "models/model.hpp"
#include "stream/attachment.hpp"

namespace evenly::cli {

// It keeps other runs from the state for as long as it lives.
class CollectorStart {
  public:
    // Checks the flags and reads the model and the state, before any row is needed.
    explicit CollectorStart(Job &job);

    // Those of the flags, which a resumed state overrules.
    const evenly_collector_options &options() const { return options_.collector; }
    bool has_model() const { return model_.has_value(); }
    bool resumed() const { return resumed_; }
    int64_t rows() const { return collector_ ? collector_->info().rows : 0; }
    // The features and the classes of the model or the state; none if the stream is to give them.
    std::optional<ColumnSet> columns() const;
    const Classes *classes() const { return classes_ ? &*classes_ : nullptr; }

    // Makes a cold start for rows like these, or checks that their labels suit the state.
    Collector &begin(const Dataset &first);
    // One that would decide alike.
    Collector copy() const;

    Attachment held; // of the state

  private:
    Collector load(Bytes state) const;
    void resume(Job &job, const std::string &path);

    std::optional<Model> model_;
    JobOptions options_;
    std::optional<FileLock> lock_;
    std::optional<Collector> collector_;
    std::optional<Classes> classes_;
    bool resumed_ = false;
};

std::vector<evenly_decision> offer(Collector &collector, const Dataset &batch);
std::string method_name(const evenly_collector_info &info);

} // namespace evenly::cli
