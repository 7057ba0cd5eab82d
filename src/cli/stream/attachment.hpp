// What the program saves with a collector's state. docs/formats.md gives the bytes.
#pragma once

#include "stream/held_rows.hpp"

#include <array>
#include <deque>

namespace evenly::cli {

// What an output says of each kept row.
enum Content : uint8_t { of_rows, of_numbers, of_probabilities };

// Rows that a rate has kept, and that may not have reached one of the outputs yet.
struct Backlog {
    std::vector<HeldRow> rows;
    int64_t offset = -1; // where in its file they were about to go, if anywhere
};

struct Attachment {
    RowForm form;
    int64_t last_row_checksum = -1;  // of the last row's features, to check a replay by
    std::vector<HeldRow> slots;      // of a reservoir
    std::deque<HeldRow> recent;      // the last rows, which a later decision may keep
    std::array<Backlog, 3> backlogs; // for each Content

    bool holds_cells() const;
    // The row with this number, which the collector has in this slot. It may lack its cells.
    HeldRow in_slot(int64_t slot, int64_t number) const;

    std::string bytes() const;
    // Empty bytes give an empty attachment, and those of another program none.
    static std::optional<Attachment> read(std::string_view bytes, const std::string &file);
};

} // namespace evenly::cli
