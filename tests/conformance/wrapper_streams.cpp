// evenly.hpp reaches each call for streams: cover, runs of rows, attachments and merging.
#include <doctest/doctest.h>
#include <evenly/evenly.hpp>

#include <map>
#include <random>

using doctest::Contains;
using evenly::Collector;
using evenly::Matrix;
using Strings = std::vector<std::string>;

namespace {

template <class T> std::vector<T> counts(size_t values, uint32_t seed = 0) {
    std::mt19937 random(seed);
    std::vector<T> drawn(values);
    for (T &value : drawn) value = static_cast<T>(static_cast<int>(random() % 2001) - 1000);
    return drawn;
}

evenly::CollectorOptions reservoir_of(int64_t keep) {
    evenly::CollectorOptions options;
    options.keep = keep;
    return options;
}

std::string state_after(const evenly::Stream &stream, const Matrix &rows,
                        const evenly::Labels &labels = {}) {
    Collector collector = Collector::cover(stream, reservoir_of(20));
    collector.offer(rows, labels);
    return collector.save();
}

} // namespace

TEST_CASE("integers of 16 and 32 bits are read as the numbers that they are") {
    const std::vector<double> reals = counts<double>(900);
    const std::vector<int16_t> shorts = counts<int16_t>(900);
    const Matrix longs = Matrix::own(counts<int32_t>(900), 300, 3);
    CHECK(Matrix(shorts, 3).at(7, 2) == reals[23]);
    CHECK(longs.slice(7, 1).at(0, 2) == reals[23]);
    const std::string expected = state_after({3}, {reals, 3});
    CHECK(state_after({3}, {shorts, 3}) == expected);
    CHECK(state_after({3}, longs) == expected);
}

TEST_CASE("a stream's kinds and gap value reach the collector") {
    const evenly::Stream stream = {2, {EVENLY_KIND_NUMBER, EVENLY_KIND_TIME}, -32768};
    std::vector<double> marked = counts<double>(600), missing = marked;
    for (size_t i = 0; i < 600; i += 10) {
        marked[i] = -32768;
        missing[i] = std::numeric_limits<double>::quiet_NaN();
    }
    CHECK(state_after(stream, {marked, 2}) == state_after(stream, {missing, 2}));
    CHECK_THROWS_WITH(Collector::cover({3, stream.kinds}), Contains("kinds has 2 values"));
}

TEST_CASE("a collector finds columns and classes by name, also after a restart") {
    const evenly::Stream stream = {2, {}, {}, {"x", "y"}, {2, {"on", "off"}}};
    const Collector loaded = Collector::load_cover(Collector::cover(stream).save());
    CHECK(loaded.columns().names == Strings{"x", "y"});
    CHECK(loaded.classes().names == Strings{"on", "off"});
    CHECK(loaded.info().method == EVENLY_COLLECT_COVER);

    const std::vector<int16_t> rows = {1, 20, 3, 50, 4, 10}, turned = {20, 1, 50, 3, 10, 4};
    CHECK(state_after(stream, Matrix(turned, 2).named({"y", "x"}), Strings{"off", "on", "off"}) ==
          state_after(stream, {rows, 2}, std::vector{1, 0, 1}));
    const evenly::Table table({{"depth", counts<double>(50)}});
    CHECK(Collector::cover(evenly::Stream::like(table)).columns().names == Strings{"depth"});
}

TEST_CASE("the list of kept rows reaches back into earlier batches") {
    evenly::CollectorOptions options;
    options.rate = 1;
    options.window = 4;
    Collector collector = Collector::cover({1}, options);
    const std::vector<float> values = counts<float>(3);
    CHECK(collector.kept(collector.offer({values, 1})).rows.empty());
    const Collector::Kept kept = collector.kept(collector.offer({values, 1}));
    CHECK(kept.rows == std::vector<int64_t>{0, 1, 2, 3});
    CHECK(kept.slots == std::vector<int64_t>(4, -1));
    CHECK(kept.probabilities == std::vector<double>(4, 1));
}

TEST_CASE("a state gives back its attachment, and loads as one without") {
    const Collector collector = Collector::cover({2}, reservoir_of(7));
    const std::string own("rows\0here", 9), state = collector.save(own);
    const evenly::StateInfo info = evenly::describe_state(state);
    CHECK(info.attachment == own);
    CHECK(info.slots == 7);
    CHECK_FALSE(info.needs_model);
    CHECK(Collector::load(state).save() == collector.save());
}

TEST_CASE("merging gives rows that the reservoirs hold, and names a state at fault") {
    const Strings states = {state_after({2}, Matrix::own(counts<float>(600, 1), 300, 2)),
                            state_after({2}, Matrix::own(counts<float>(600, 2), 300, 2))};
    const std::vector<evenly::Bytes> both = {states[0], states[1]};
    const std::vector<evenly_merged_row> all = evenly::merge(both, EVENLY_MAX_SLOTS);
    CHECK(all.size() == 40);
    for (const evenly_merged_row &row : all) {
        const Collector::Held held = Collector::load(both[row.state]).read();
        CHECK(held.rows[row.slot] == row.row);
        CHECK(held.probabilities[row.slot] == row.probability);
    }
    const auto chosen = [&](uint64_t seed) {
        std::multimap<int64_t, int64_t> rows;
        for (const evenly_merged_row &row : evenly::merge(both, 15, seed))
            rows.emplace(row.state, row.row);
        return rows;
    };
    CHECK(chosen(0).size() == 15);
    CHECK(chosen(0) != chosen(1));
    CHECK_THROWS_WITH(evenly::merge({states[0], states[0]}, 5), Contains("give each once"));
}
