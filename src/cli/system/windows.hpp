// Windows' own calls, beside the C library's descriptors.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

namespace evenly::cli::system {

inline HANDLE handle_of(int descriptor) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

} // namespace evenly::cli::system
