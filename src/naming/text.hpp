// How names are compared, what they spell, and how they are listed in a message.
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

inline bool is_word(Text text, const char *word) {
    const Text wanted = text_of(word);
    return text.size == wanted.size && compare_folded(text, wanted) == 0;
}

// The number that a name spells. "true" and "false", in any case, spell 1 and 0.
std::optional<Decimal> number_named(Text name);

// "NA" may be a name among names, but not among numbers.
bool marks_missing(Text cell, bool among_numbers);

// The first names that fit, quoted, and then how many are left.
class NameList {
  public:
    void add(const char *name) { add(text_of(name)); }
    void add(Text name) {
        constexpr int64_t longest = 40;
        const auto used = static_cast<int64_t>(std::strlen(text_));
        int64_t length = std::min(name.size, longest);
        const bool cut = length < name.size;
        while (cut && length > 0 && (name[length] & 0xc0) == 0x80) --length; // between characters
        if (more_ > 0 || used + length > room)
            ++more_;
        else
            std::snprintf(text_ + used, sizeof text_ - used, "%s'%.*s%s'", used > 0 ? ", " : "",
                          static_cast<int>(length), name.data, cut ? "..." : "");
    }

    // Call it once.
    const char *finish() {
        const size_t used = std::strlen(text_);
        if (more_ > 0)
            std::snprintf(text_ + used, sizeof text_ - used, " and %lld more", lld(more_));
        return text_;
    }

  private:
    static constexpr int64_t room = 90;

    char text_[room + 40] = "";
    int64_t more_ = 0;
};

struct Quoted : NameList {
    template <class Name> explicit Quoted(Name name) { add(name); }
};

} // namespace evenly
