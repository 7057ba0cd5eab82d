// What a score says of the two sets, once the pool is ranked by it. A score is a function of a row,
// so the divergence between the two sets' scores is at most that between their rows.
#pragma once

#include "risk/gamma/pool.hpp"

namespace evenly {

// The masses of the rows that share a score, or a run of scores.
struct Tier {
    double score, data, compared;
};

// Highest first. `room` has a place for each row.
template <class Score> Span<Tier> rank(const RowPool &pool, Span<Score> scores, Span<Tier> room) {
    for (int64_t i = 0; i < pool.size(); ++i)
        room[i] = {scores[i], pool[i].compared ? 0 : pool[i].mass, pool[i].compared ? 1.0 : 0.0};
    std::sort(room.begin(), room.begin() + pool.size(),
              [](const Tier &a, const Tier &b) { return a.score > b.score; });
    int64_t count = 1;
    for (const Tier &next : room.slice(1, pool.size() - 1)) {
        if (next.score != room[count - 1].score) {
            room[count++] = next;
            continue;
        }
        room[count - 1].data += next.data;
        room[count - 1].compared += next.compared;
    }
    return room.first(count);
}

// The compared rows that rank above all but a few rows of the data.
struct Outside {
    double share = 0;   // 0 if chance could explain them
    bool apart = false; // they are a group of their own, and not the thin end of the others
};
Outside find_outside(Span<const Tier> tiers, const RowPool &pool);

struct Divergence {
    double value, standard_error;
};
// KL(compared || data), where `fitted` numbers of the score were chosen on these very rows. It
// merges the tiers.
Divergence find_divergence(Span<Tier> tiers, const RowPool &pool, int64_t fitted);

} // namespace evenly
