#include <doctest/doctest.h>

#include "flow/point.hpp"
#include "flow/reference.hpp"
#include "kernels/float_mode.hpp"

using namespace evenly;
using namespace testing;

namespace {

constexpr int32_t finite_halves = 0x7c00; // of one sign

// As the standard defines it.
float value_of(int32_t half) {
    const int32_t exponent = half >> 10 & 31;
    const int32_t fraction = half & 1023;
    const double size =
        exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    return static_cast<float>(half >= 0x8000 ? -size : size);
}

// One flow in both precisions, with equal weights.
struct Twins {
    std::vector<Half> saved;
    PackedFlow floats;
    std::vector<uint8_t> memory;
    HalfWeights weights;

    Twins(RandomFlow &flow, const Kernels &kernels)
        : saved(round_weights(flow)), floats(flow, kernels), weights(placed(memory, [&](Arena &a) {
              return HalfWeights::layout(a, flow.shape, kernels,
                                         HalfWeights::packed_count(flow.structure, kernels));
          })) {
        weights.open(floats.plan, flow.structure, span_of(saved));
    }

    static std::vector<Half> round_weights(RandomFlow &flow) {
        std::vector<Half> halves;
        for (double &weight : flow.parameters) {
            halves.push_back(to_half(static_cast<float>(weight)));
            weight = value_of(halves.back());
        }
        return halves;
    }

    Flow flow(bool of_halves) const {
        return of_halves ? Flow{&floats.plan, nullptr, &weights}
                         : Flow{&floats.plan, floats.packed.data()};
    }

    std::vector<double> score(bool of_halves, int64_t rows) const {
        const FlowShape &shape = floats.plan.shape();
        std::vector<float> values(rows * shape.dimensions);
        std::vector<int32_t> labels(rows * shape.labels());
        for (size_t i = 0; i < values.size(); ++i) values[i] = Random(9).normal(i);
        for (size_t i = 0; i < labels.size(); ++i) labels[i] = Random(3).below(i, shape.classes);
        std::vector<uint8_t> scratch;
        const auto scorer = placed(
            scratch, [&](Arena &a) { return FlowScorer::layout(a, floats.plan, of_halves); });
        std::vector<double> out(rows);
        const int64_t block = FlowScorer::block_rows(floats.plan);
        for (int64_t first = 0; first < rows; first += block) {
            const int64_t count = std::min(block, rows - first);
            scorer.score(flow(of_halves),
                         span_of(values).slice(first * shape.dimensions, count * shape.dimensions),
                         span_of(labels).slice(first * shape.labels(), count * shape.labels()),
                         span_of(out).slice(first, count));
        }
        return out;
    }

    // The latent point, the gradient, and the point that the latent one maps back to.
    std::vector<double> maps(bool of_halves) const {
        const FlowShape &shape = floats.plan.shape();
        std::vector<uint8_t> scratch;
        const auto point = placed(scratch, [&](Arena &a) { return PointFlow::layout(a, shape); });
        std::vector<double> all(size_t{3} * shape.dimensions, 0.5);
        const auto part = [&](int64_t i) { return span_of(all).row(i, shape.dimensions); };
        point.forward(flow(of_halves), shape.classes - 1, part(0));
        point.gradient(flow(of_halves), part(1));
        point.inverse(flow(of_halves), shape.classes - 1, part(2));
        return all;
    }
};

} // namespace

TEST_CASE("every kernel reads every finite half exactly, even with denormal floats off") {
    std::vector<Half> halves;
    std::vector<float> expected;
    for (int32_t half = 0; half <= UINT16_MAX; ++half) {
        if (!half_is_finite(half)) continue;
        halves.push_back(half);
        expected.push_back(value_of(half));
    }
    REQUIRE(halves.size() == 2 * finite_halves);
    const FlushDenormals flush;
    for (const Kernels *kernels : every_set()) {
        if (!HalfWeights::run_on(*kernels)) continue;
        CAPTURE(kernels->id);
        std::vector<float> found(halves.size());
        kernels->half.widen(halves.data(), span_of(halves).size, false, found.data());
        CHECK(found == expected);
    }
}

TEST_CASE("a float becomes the nearest half, and a tie the even one") {
    int64_t wrong = 0;
    for (int32_t below = 0; below + 1 < finite_halves; ++below)
        for (const int32_t half : {below, below + 0x8000}) {
            const float tie = (value_of(half) + value_of(half + 1)) / 2;
            wrong += to_half(value_of(half)) != half;
            wrong += to_half(std::nextafter(tie, 0.0F)) != half;
            wrong += to_half(tie) != half + half % 2;
            wrong += to_half(std::nextafter(tie, 2 * tie)) != half + 1;
        }
    CHECK(wrong == 0);
    CHECK(to_half(max_half) == finite_halves - 1);
    CHECK(to_half(1e-40F) == 0);
}

TEST_CASE("on every kernel, halves give the bits of equal floats, alone or in any batch") {
    // On both sides of the edges of a panel and of a group of them; with one label and with three.
    const FlowShape shapes[] = {{1, 3, 2, 2, {5, 5}},      {3, 2, 2, 1, {1}},
                                {16, 0, 2, 2, {32, 64}},   {7, 4, 2, 3, {9, 33, 4}},
                                {5, 6, 2, 2, {70, 31}, 2}, {33, 0, 1, 2, {17, 130}},
                                {70, 2, 1, 2, {8, 15}}};
    for (const FlowShape &shape : shapes) {
        RandomFlow flow(shape);
        for (const Kernels *kernels : every_set()) {
            if (!HalfWeights::run_on(*kernels)) continue;
            CAPTURE(kernels->id);
            CAPTURE(shape.dimensions);
            const Twins twins(flow, *kernels);
            const std::vector<double> expected = twins.score(false, 53);
            for (const int64_t rows : {1, 3, 7, 25, 53})
                CHECK(twins.score(true, rows) ==
                      std::vector(expected.begin(), expected.begin() + rows));
            CHECK(twins.maps(true) == twins.maps(false));
        }
    }
}
