// Takes text apart from its start.
#pragma once

#include <algorithm>

#include "base/numbers.hpp"

namespace evenly {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

struct Scanner {
    Text rest;

    bool take(char c) {
        if (rest.empty() || rest[0] != c) return false;
        rest = rest.slice(1, rest.size - 1);
        return true;
    }
    Text digits() {
        const Text found =
            rest.first(std::find_if_not(rest.begin(), rest.end(), is_digit) - rest.data);
        rest = rest.slice(found.size, rest.size - found.size);
        return found;
    }
};

} // namespace evenly
