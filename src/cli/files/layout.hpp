// Where the names and the rows of a text table stand.
#pragma once

#include "files/dialect.hpp"

namespace evenly::cli {

struct Layout {
    size_t width = 0;          // without empty columns at the right
    std::vector<bool> numeric; // for each column: whether it mostly holds numbers
    Names names;               // empty without a header
    std::optional<Record> header;
    int64_t first_line = 1; // of the rows
    Names warnings;
};

// Such as numpy.savetxt writes, or Excel's hint at the delimiter.
bool is_comment(const Record &record);

// Fails where a line may be a header as well as a row. One column of text, as in a list of
// labels, has no header unless `format` names one.
Layout find_layout(const std::string &file, const FirstRecords &sample, const TextFormat &format);

} // namespace evenly::cli
