// The way from a rate's decisions to one output.
#pragma once

#include "files/growing_file.hpp"
#include "stream/kept_output.hpp"

namespace evenly::cli {

// Kept rows wait in a backlog, which is saved with the state.
//
// With a state, a file grows from run to run, and gets its rows only after the state that holds
// them is on the disk. So it never has a row that the state would decide on again, and nothing in
// it need ever be taken back. If a run dies while it adds them, the next finds in the state what
// they were and where they began, and adds the rest.
//
// A pipe gets its rows at once, as does the draft of a run without a state. A format that cannot
// grow gets them at the end.
class Outlet {
  public:
    // Fails if the run is `resumed`, and the file that is there cannot be added to.
    Outlet(KeptOutput format, Backlog &backlog, bool has_state, bool resumed);

    void add(const HeldRow &row);
    // Whether so much waits for a save that one is due.
    bool is_full() const;

    void pass_on(); // after each batch
    void before_save();
    // Returns whether the backlog changed.
    bool after_save();
    // Writes what is left. The output must then be committed.
    void finish();

  private:
    enum class Timing { at_once, at_saves, at_end };

    void start_file();
    void check_header(const GrowingFile &file) const;
    void complete_last_addition();
    std::string addition() const;
    void append(GrowingFile &file, std::string_view bytes);

    KeptOutput format_;
    Output &output_;
    Backlog &backlog_;
    Timing timing_ = Timing::at_once;
    std::optional<GrowingFile>
        file_; // only during a save, so that it can be moved away between two
    int64_t passed_ = 0;
    size_t waiting_bytes_ = 0;
};

} // namespace evenly::cli
