// The checks that every entry point makes before it trusts an argument.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "base/status.hpp"
#include "evenly/evenly.h"

#define EVENLY_REQUIRE(pointer)                                                                    \
    if ((pointer) == nullptr) return ::evenly::fail(error, EVENLY_BAD_ARGUMENT, #pointer " is NULL")

namespace evenly {

// Checks the type, shape and strides; the values are checked where they are read.
[[nodiscard]] Status check_shape(const evenly_matrix *matrix, const char *name, Error *error);
// The same, and that there is data.
[[nodiscard]] Status check_matrix(const evenly_matrix *matrix, const char *name, Error *error);

[[nodiscard]] Status check_parallel(const evenly_parallel *parallel, Error *error);
[[nodiscard]] Status check_preset(int32_t preset, Error *error);
[[nodiscard]] Status check_struct_size(size_t given, size_t known, const char *name, Error *error);

// The caller's bytes. No buffer is larger than PTRDIFF_MAX, so a greater size says no more.
inline Span<uint8_t> memory_of(void *memory, size_t size) {
    return {static_cast<uint8_t *>(memory),
            static_cast<int64_t>(std::min<size_t>(size, PTRDIFF_MAX))};
}

// An array that the caller may leave out.
template <class T> Span<T> optional(T *values, int64_t count) {
    return {values, values != nullptr ? count : 0};
}

inline Labels labels_of(const int32_t *labels, int64_t count) { return optional(labels, count); }

// Lays the fields that the caller's header knows over `options`, which holds the defaults.
template <class T>
[[nodiscard]] Status read_options(const T *given, T &options, const char *name, Error *error) {
    if (given == nullptr) return EVENLY_OK;
    uint32_t size = 0;
    std::memcpy(&size, static_cast<const void *>(given), sizeof size);
    EVENLY_TRY(check_struct_size(size, sizeof(T), name, error));
    std::memcpy(&options, static_cast<const void *>(given), size);
    options.struct_size = sizeof(T);
    return EVENLY_OK;
}

// Writes the first `size` bytes of `value`: the body of every `_options_init`.
template <class T>
[[nodiscard]] Status write_struct(T value, size_t size, T *out, const char *name, Error *error) {
    if (out == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "%s is NULL", name);
    EVENLY_TRY(check_struct_size(size, sizeof(T), name, error));
    value.struct_size = static_cast<uint32_t>(size);
    std::memcpy(static_cast<void *>(out), &value, size);
    return EVENLY_OK;
}

// Writes the fields of a result that the caller's header knows.
template <class T>
[[nodiscard]] Status write_result(const T &value, T *out, const char *name, Error *error) {
    uint32_t size = 0;
    if (out != nullptr) std::memcpy(&size, static_cast<const void *>(out), sizeof size);
    return write_struct(value, size, out, name, error);
}

// A handle is an object whose first field, `tag`, holds its type's `valid_tag`.
template <class Object, class Handle>
[[nodiscard]] Status open_handle(Handle *handle, Object *&object, const char *name, Error *error) {
    if (handle == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "%s is NULL", name);
    uint64_t tag = 0;
    std::memcpy(&tag, static_cast<const void *>(handle), sizeof tag);
    if (tag != Object::valid_tag)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "%s is not a handle of that kind, or its memory was reused", name);
    object = reinterpret_cast<Object *>(handle);
    return EVENLY_OK;
}

} // namespace evenly
