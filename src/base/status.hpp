// How a failure travels: a status comes back, and the caller's error struct gets the words.
#pragma once

#include <cstdint>

#include "evenly/base.h"

// To MinGW's compiler, "printf" means Microsoft's formats, although its C++ uses C99's.
#if defined(__MINGW32__) && !defined(__clang__)
#define EVENLY_PRINTF gnu_printf
#else
#define EVENLY_PRINTF printf
#endif

namespace evenly {

using Status = evenly_status;
using Error = evenly_error;

// Fills `error`, which may be null, and returns `status`.
[[nodiscard, gnu::format(EVENLY_PRINTF, 3, 4)]] Status fail(Error *error, Status status,
                                                            const char *format, ...);

// The same for a fault in a row or column; -1 stands for neither.
[[nodiscard, gnu::format(EVENLY_PRINTF, 5, 6)]] Status
fail_at(Error *error, Status status, int64_t row, int64_t column, const char *format, ...);

// `what` names the buffer in the message.
[[nodiscard]] Status check_buffer(const void *buffer, uint64_t size, uint64_t needed,
                                  const char *what, Error *error);

// Below `least` is a bad argument; above `most` is past a limit.
[[nodiscard]] Status check_count(int64_t value, int64_t least, int64_t most, const char *name,
                                 Error *error);

// For "%lld", which int64_t does not match on every target.
constexpr long long lld(int64_t value) { return value; }

} // namespace evenly

#define EVENLY_TRY(call)                                                                           \
    if (const ::evenly::Status status_of_call = (call); status_of_call != EVENLY_OK)               \
    return status_of_call
