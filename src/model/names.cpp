#include "model/names.hpp"

#include <algorithm>
#include <cstring>

namespace evenly {

Status Names::check(const char *const *names, int64_t count, const char *what, Error *error) {
    for (int64_t i = 0; names != nullptr && i < count; ++i) {
        if (names[i] == nullptr)
            return fail(error, EVENLY_BAD_ARGUMENT, "the name of %s %lld is NULL", what, lld(i));
        if (std::strlen(names[i]) > EVENLY_MAX_NAME_BYTES)
            return fail(error, EVENLY_TOO_LARGE,
                        "the name of %s %lld is over the limit of %d bytes", what, lld(i),
                        EVENLY_MAX_NAME_BYTES);
    }
    return EVENLY_OK;
}

Names Names::layout(Arena &arena, const char *const *names, int64_t count) {
    const Span<int32_t> starts = arena.take<int32_t>(names != nullptr ? count : 0);
    int64_t size = 0;
    for (int64_t i = 0; i < starts.size; ++i) {
        if (arena.placing()) starts[i] = static_cast<int32_t>(size);
        size += std::strlen(names[i]) + 1;
    }
    const Span<char> text = arena.take<char>(size);
    for (int64_t i = 0; arena.placing() && i < starts.size; ++i)
        std::memcpy(&text[starts[i]], names[i], std::strlen(names[i]) + 1);
    return {starts, text};
}

Names Names::layout(Arena &arena, Span<const char> text) {
    const Span<int32_t> starts = arena.take<int32_t>(std::count(text.begin(), text.end(), '\0'));
    const Span<char> copy = arena.take<char>(text.size);
    if (!arena.placing()) return {starts, copy};
    std::copy(text.begin(), text.end(), copy.data);
    int32_t next = 0;
    for (int32_t &start : starts)
        next = (start = next) + static_cast<int32_t>(std::strlen(&copy[next])) + 1;
    return {starts, copy};
}

bool Names::valid(int64_t count) const {
    if (starts.empty()) return text.empty();
    return starts.size == count && !text.empty() && text[text.size - 1] == '\0' &&
           std::all_of(starts.begin(), starts.end(),
                       [this](int32_t start) { return start >= 0 && start < text.size; });
}

} // namespace evenly
