// Says where a failure of the library lies, in the user's terms.
#pragma once

#include "failure.hpp"
#include "text.hpp"

#include <evenly/evenly.hpp>

namespace evenly::cli {

// Runs `work`, and puts the file's name before the message of any Error.
template <class Work> auto about(const std::string &file, Work work) {
    try {
        return work();
    } catch (const Error &error) {
        throw Error(error.status(), concat(file, ": ", error.what()), error.row(), error.column());
    }
}

// Its message, with `place` where that names the row.
inline std::string with_place(const Error &error, const std::string &place) {
    std::string message = error.what();
    const std::string row = concat("row ", error.row());
    if (const size_t start = message.find(row); start != std::string::npos)
        message.replace(start, row.size(), place);
    return message;
}

} // namespace evenly::cli
