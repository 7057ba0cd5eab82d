#include "base/status.hpp"

#include <cstdarg>
#include <cstdio>

namespace evenly {
namespace {

void report(Error *error, Status status, int64_t row, int64_t column, const char *format,
            va_list arguments) {
    if (error == nullptr) return;
    error->row = row;
    error->column = column;
    error->needed_bytes = 0;
    error->status = status;
    std::vsnprintf(error->message, sizeof error->message, format, arguments);
}

} // namespace

Status fail(Error *error, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(error, status, -1, -1, format, arguments);
    va_end(arguments);
    return status;
}

Status fail_at(Error *error, Status status, int64_t row, int64_t column, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(error, status, row, column, format, arguments);
    va_end(arguments);
    return status;
}

Status check_buffer(const void *buffer, uint64_t size, uint64_t needed, const char *what,
                    Error *error) {
    if (size < needed) {
        const Status status =
            fail(error, EVENLY_SHORT_BUFFER, "%s has %lld bytes but needs %lld; give %lld more",
                 what, lld(size), lld(needed), lld(needed - size));
        if (error != nullptr) error->needed_bytes = needed;
        return status;
    }
    if (buffer == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "%s is NULL", what);
    return EVENLY_OK;
}

Status check_count(int64_t value, int64_t least, int64_t most, const char *name, Error *error) {
    if (value < least)
        return fail(error, EVENLY_BAD_ARGUMENT, "%s is %lld; it must be at least %lld", name,
                    lld(value), lld(least));
    if (value > most)
        return fail(error, EVENLY_TOO_LARGE, "%s is %lld; the limit is %lld", name, lld(value),
                    lld(most));
    return EVENLY_OK;
}

} // namespace evenly
