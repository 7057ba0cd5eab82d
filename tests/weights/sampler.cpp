#include "weights/sampler.hpp"

#include <cmath>

#include "weights/weighed.hpp"

namespace {

struct Table {
    std::vector<char> memory;
    const evenly_sampler *sampler = nullptr;
    evenly_status status = EVENLY_OK;

    explicit Table(const Values &weights) {
        const auto count = static_cast<int64_t>(weights.size());
        size_t size = 0;
        REQUIRE(evenly_sampler_size(count, &size, nullptr) == EVENLY_OK);
        memory.resize(size);
        status = evenly_sampler_init(weights.data(), count, memory.data(), size, &sampler, nullptr);
    }

    std::vector<int64_t> draw(int64_t first, int64_t count) const {
        std::vector<int64_t> rows(count);
        REQUIRE(evenly_sampler_draw(sampler, first, count, 5, rows.data(), nullptr) == EVENLY_OK);
        return rows;
    }
};

} // namespace

TEST_CASE("the alias table gives every row exactly its share") {
    for (int seed = 0; seed < 50; ++seed) {
        Values weights = normal_log_densities(1 + 7 * seed, 1 + seed % 5, seed);
        for (double &weight : weights) weight = std::exp(-weight);
        for (size_t i = 3; i < weights.size(); i += 4) weights[i] = 0;
        const Table table(weights);
        const auto cells = reinterpret_cast<const evenly::Sampler *>(table.sampler)->cells;
        Values mass(weights.size());
        for (int64_t i = 0; i < cells.size; ++i) {
            mass[i] += std::min(cells[i].own, 1.0);
            mass[cells[i].other] += 1 - std::min(cells[i].own, 1.0);
        }
        const double scale = static_cast<double>(cells.size) / sum_of(weights);
        for (int64_t i = 0; i < cells.size; ++i)
            CHECK(std::abs(mass[i] - weights[i] * scale) <= 1e-10 * weights[i] * scale);
    }
}

TEST_CASE("draws follow the weights, even where their sum would overflow") {
    const Values shares{0.1, 0, 0.5, 0.4};
    Values drawn(4);
    for (const int64_t row : Table({0.3e308, 0, 1.5e308, 1.2e308}).draw(0, 100000)) ++drawn[row];
    for (size_t i = 0; i < 4; ++i)
        CHECK(std::abs(drawn[i] / 1e5 - shares[i]) <= 4 * std::sqrt(shares[i] / 1e5));
}

TEST_CASE("a range of draws does not depend on how it is cut") {
    const Table table({1, 2, 3, 4, 5});
    const std::vector<int64_t> all = table.draw(0, 100);
    CHECK(table.draw(60, 40) == std::vector<int64_t>(all.begin() + 60, all.end()));
}

TEST_CASE("odd and even rows past 2^24 are drawn alike") {
    constexpr int64_t edge = int64_t{1} << 24;
    Values weights(edge + 2, 1.0);
    weights[edge] = weights[edge + 1] = edge / 2.0;
    const std::vector<int64_t> rows = Table(weights).draw(0, 40000);
    for (const int64_t row : {edge, edge + 1})
        CHECK(std::abs(std::count(rows.begin(), rows.end(), row) - 10000) < 350);
}

TEST_CASE("a sampler needs some weight") { CHECK(Table({0, 0}).status == EVENLY_BAD_DATA); }
