// What a cold start adds to a collector: the sample, and the fits made of it.
#pragma once

#include "collect/collector.hpp"
#include "collect/sample.hpp"
#include "model/fit_api.hpp"

namespace evenly {

struct Learner {
    // Reached through a pointer so that only a program that starts cold links the fitting code.
    Status (*step)(Collector &collector, const Parallel &parallel, Progress &progress,
                   Error *error) = nullptr;
    FitOptions fit_options{};
    StreamSample sample;

    int64_t fits = 0;  // finished
    int64_t steps = 0; // of the fit under way; 0 if there is none
    RowStore frozen;   // the rows of that fit, or as many of the next fit's as are copied yet
    Fit *fit = nullptr;
    Memory fit_memory;
    Memory model_memory;

    bool pending() const { return steps > 0 || sample.fit_due(); }
    void drop_fit() { steps = frozen.size = 0; }
    // A fit of the rows from before a change is of no use after it.
    void note_change(int64_t row) {
        if (sample.note_change(row)) drop_fit();
    }

    // A fit under way is not saved: its rows and its number of steps determine it.
    template <class Archive, class Self> static void fields(Archive &archive, Self &self) {
        archive(self.fits, self.steps);
        StreamSample::fields(archive, self.sample);
        RowStore::fields(archive, self.frozen);
    }
    bool valid(const Schema &schema) const {
        return is_count(fits) && is_count(steps) && sample.valid(schema) && frozen.valid(schema) &&
               (steps > 0 ? frozen.size >= EVENLY_COLLECT_ROUND
                          : frozen.size <= sample.rows().size);
    }
};

// Both check the options. Where nothing is to be fitted, they are those of cover.
[[nodiscard]] Status cold_size(const StreamColumns &columns, const CollectorOptions &options,
                               const FitOptions &fit_options, size_t &size, Error *error);
[[nodiscard]] Status start_cold(const StreamColumns &columns, const CollectorOptions &options,
                                const FitOptions &fit_options, Memory memory, Collector *&collector,
                                Error *error);

// For a state that save_collector wrote without a fixed model.
[[nodiscard]] Status cold_load_size(Bytes file, size_t &size, Error *error);
[[nodiscard]] Status load_cold(Bytes file, Memory memory, Collector *&collector, Error *error);

} // namespace evenly
