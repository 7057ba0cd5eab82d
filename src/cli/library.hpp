// Calling the C library from C++: errors become exceptions, and memory gets an owner.
#pragma once

#include "failure.hpp"
#include "text.hpp"

#include <evenly/evenly.h>

#include <memory>

namespace evenly::cli {

// A status from the library. A bad argument can only have come from a flag, so it is bad usage.
struct LibraryFailure : Failure {
    LibraryFailure(const evenly_error &cause, const std::string &message)
        : Failure(message), error(cause) {}
    evenly_error error;
};

// Calls `function` with these arguments and then an error struct.
template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
    evenly_error error = {};
    if (function(arguments..., &error) != EVENLY_OK) throw LibraryFailure(error, error.message);
}

// Runs `work`, and puts the file's name before the message of any LibraryFailure.
template <class Work> auto about(const std::string &file, Work work) {
    try {
        return work();
    } catch (const LibraryFailure &failure) {
        throw LibraryFailure(failure.error, concat(file, ": ", failure.what()));
    }
}

// For a call that saw only the rows from `first_row` on: the failure with the row's true number.
inline LibraryFailure renumber(LibraryFailure failure, int64_t first_row) {
    if (failure.error.row < 0) return failure;
    std::string message = failure.what();
    const std::string local = concat("row ", failure.error.row);
    failure.error.row += first_row;
    if (const size_t place = message.find(local); place != std::string::npos)
        message.replace(place, local.size(), concat("row ", failure.error.row));
    return {failure.error, message};
}

// A zeroed struct with its `struct_size` set.
template <class Struct> Struct sized() {
    Struct value = {};
    value.struct_size = sizeof value;
    return value;
}

// Bytes for the library to work in. They stay in place when a Memory is moved.
class Memory {
  public:
    Memory() = default;

    // As many as a size function asks for, given the arguments before its `size`.
    template <class Function, class... Arguments>
    static Memory for_call(Function size_function, Arguments... arguments) {
        Memory memory;
        call(size_function, arguments..., &memory.size_);
        memory.bytes_.reset(new (std::nothrow) char[memory.size_]); // untouched pages cost nothing
        if (!memory.bytes_)
            throw Failure(concat("out of memory: this needs ", (memory.size_ >> 20) + 1,
                                 " MiB; use a smaller model, or fewer rows or threads"));
        return memory;
    }

    void *data() const { return bytes_.get(); }
    size_t size() const { return size_; }
    std::string_view bytes() const { return {bytes_.get(), size_}; }

  private:
    std::unique_ptr<char[]> bytes_;
    size_t size_ = 0;
};

// The library takes NULL for an array that is not there.
template <class Vector> auto data_or_null(Vector &values) {
    return values.empty() ? nullptr : values.data();
}

} // namespace evenly::cli
