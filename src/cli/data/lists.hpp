// Files with one value a row: labels, groups, targets, losses, weights and log-densities.
#pragma once

#include "files/table.hpp"
#include "job.hpp"

namespace evenly::cli {

// The flags that settle how a text file is read. A list has a header flag of its own, since it
// often lacks the header that the table beside it has.
FlagGroup text_flags();
TextFormat text_format(const Arguments &arguments, const std::string &header_flag);

struct ListPlace {
    std::string file;
    std::optional<std::string> column;
};

// FILE, or FILE:COLUMN where no file has the whole name.
ListPlace locate_list(const std::string &text);

// The rows that a list must match.
struct RowCount {
    int64_t rows;
    std::string file;
};

// Each reads the file that `flag` names.
TextColumn read_label_list(Job &job, const std::string &flag,
                           const std::optional<RowCount> &expected);
std::vector<double> read_number_list(Job &job, const std::string &flag,
                                     const std::optional<RowCount> &expected);

} // namespace evenly::cli
