// How names are compared, and listed in a message.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "base/numbers.hpp"
#include "base/status.hpp"

namespace evenly {

inline Text trimmed(Text text) {
    const auto blank = [](char c) { return c == ' ' || c == '\t'; };
    while (!text.empty() && blank(text.end()[-1])) --text.size;
    while (!text.empty() && blank(text[0])) text = text.slice(1, text.size - 1);
    return text;
}

inline bool same_text(Text a, Text b) { return std::equal(a.begin(), a.end(), b.begin(), b.end()); }

// As strcmp, but with ASCII letters in lower case.
inline int compare_folded(Text a, Text b) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c & 0xff; };
    for (int64_t i = 0; i < std::min(a.size, b.size); ++i)
        if (lower(a[i]) != lower(b[i])) return lower(a[i]) - lower(b[i]);
    return a.size < b.size ? -1 : a.size > b.size ? 1 : 0;
}

// The first names that fit, quoted, and then how many are left.
class NameList {
  public:
    void add(const char *name) {
        constexpr size_t longest = 40;
        const size_t used = std::strlen(text_);
        size_t length = std::min(std::strlen(name), longest);
        while (length > 0 && (name[length] & 0xc0) == 0x80) --length; // not within a character
        if (more_ > 0 || used + length > room)
            ++more_;
        else
            std::snprintf(text_ + used, sizeof text_ - used, "%s'%.*s%s'", used > 0 ? ", " : "",
                          static_cast<int>(length), name, name[length] != '\0' ? "..." : "");
    }

    // Call it once.
    const char *finish() {
        const size_t used = std::strlen(text_);
        if (more_ > 0)
            std::snprintf(text_ + used, sizeof text_ - used, " and %lld more", lld(more_));
        return text_;
    }

  private:
    static constexpr size_t room = 90;

    char text_[room + 40] = "";
    int64_t more_ = 0;
};

struct Quoted : NameList {
    explicit Quoted(const char *name) { add(name); }
};

} // namespace evenly
