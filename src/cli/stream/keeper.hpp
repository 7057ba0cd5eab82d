// Does what a collector decides: holds rows, passes them on, and saves them with its state.
#pragma once

#include "files/waiting.hpp"
#include "stream/outlet.hpp"
#include "stream/row_stream.hpp"

namespace evenly::cli {

class Keeper {
  public:
    // `held` is what a `resumed` state had attached. The keeper keeps it up to date.
    Keeper(Job &job, const Collector &collector, Attachment &held, bool resumed,
           const TableReader &reader);

    // For the stream's batch, which the collector has just been offered.
    void take(const std::vector<evenly_decision> &decisions, const RowStream &stream);
    // Writes what can leave at once.
    void pass_on();
    // Without --state or new rows, this does nothing.
    void save();
    void save_if_due(Clock::duration time_between_saves);
    // Puts the outputs in place, and then the state. Unless the input was `complete`, a run
    // without a state replaces no file.
    void finish(bool complete);

  private:
    HeldRow hold(const RowStream &stream, int64_t number, int64_t first) const;
    void write_state();
    void write_reservoir();
    void spare_earlier_files();

    Job &job_;
    const Collector &collector_;
    Attachment &held_;
    bool has_state_;
    bool in_slots_;
    bool holds_cells_;
    Columns places_; // in DATA, of the held rows' columns
    std::vector<KeptOutput> outputs_;
    std::deque<Outlet> outlets_; // with a rate, one for each
    int64_t missing_ = 0;        // kept rows whose cells were not held
    bool unsaved_ = true;
    Clock::time_point last_save_ = Clock::now();
};

} // namespace evenly::cli
