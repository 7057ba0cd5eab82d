#include <doctest/doctest.h>

#include "flow/backprop.hpp"
#include "flow/reference.hpp"

using namespace evenly;
using namespace testing;

namespace {

// Sizes on both sides of the panel, tile and chunk edges; with labels, and with more columns than
// units.
const FlowShape shapes[] = {{1, 3, 2, 2, {5, 5}},    {2, 0, 3, 2, {16, 16}},
                            {3, 2, 2, 1, {1}},       {7, 4, 2, 3, {9, 25, 4}},
                            {33, 0, 2, 2, {17, 50}}, {70, 2, 1, 2, {8, 15}}};

struct Batch {
    std::vector<float> values;
    std::vector<int32_t> labels;
    std::vector<double> log_density;
    double squares = 0; // of the last gradient

    Batch(const FlowShape &shape, int64_t rows) : log_density(rows) {
        for (int64_t i = 0; i < rows * shape.dimensions; ++i) values.push_back(Random(9).normal(i));
        for (int64_t i = 0; i < rows * shape.labels(); ++i)
            labels.push_back(Random(3).below(i, shape.classes));
    }

    double expected(const RandomFlow &flow, int64_t row) const {
        const auto first = values.begin() + row * flow.shape.dimensions;
        std::vector<double> x(first, first + flow.shape.dimensions);
        return flow.log_density(x, labels.empty() ? 0 : labels[row]);
    }

    void score(const PackedFlow &flow) {
        std::vector<uint8_t> memory;
        const auto scorer =
            placed(memory, [&](Arena &a) { return FlowScorer::layout(a, flow.plan); });
        const int64_t block = FlowScorer::block_rows(flow.plan);
        const int64_t width = flow.plan.shape().dimensions;
        for (int64_t first = 0; first < span_of(log_density).size; first += block) {
            const int64_t count = std::min(block, span_of(log_density).size - first);
            scorer.score({&flow.plan, flow.packed.data()},
                         span_of(values).slice(first * width, count * width),
                         labels.empty() ? Labels() : span_of(labels).slice(first, count),
                         span_of(log_density).slice(first, count));
        }
    }

    // In a model file's order. The threads' shares run one after another, the last first.
    std::vector<float> gradient(const PackedFlow &flow, int64_t saved_count, int32_t threads = 1) {
        const int64_t rows = span_of(log_density).size;
        std::vector<uint8_t> memory;
        const auto backprop =
            placed(memory, [&](Arena &a) { return Backprop::layout(a, flow.plan, rows, threads); });
        backprop.clear();
        const Flow weights{&flow.plan, flow.packed.data()};
        backprop.forward(weights, 0, rows, span_of(values), span_of(labels), span_of(log_density));
        evenly_parallel host{};
        host.threads = threads;
        host.run = [](void *, int32_t count, evenly_task task, void *argument) {
            while (count-- > 0) task(argument, count);
        };
        std::vector<float> packed(flow.packed.size(), NAN);
        std::vector<float> saved(saved_count);
        const FlowShape &shape = flow.plan.shape();
        const auto clear_label_weights = [&] {
            for (int32_t layer = 0; layer < shape.layers; ++layer)
                std::fill_n(&packed[flow.plan.label_offset(layer, 0)],
                            shape.classes * flow.plan.padded(shape.widths[0]), 0.0F);
        };
        clear_label_weights();
        squares =
            backprop.backward(weights, Parallel(&host), rows, span_of(labels), span_of(packed));
        flow.plan.unpack(span_of(packed), span_of(saved));
        std::vector<float> repacked(packed.size());
        flow.plan.pack(span_of(saved), span_of(repacked));
        CHECK(repacked == packed); // so masked entries and padding are zero
        double expected_squares = 0;
        clear_label_weights();
        for (const double entry : packed) expected_squares += entry * entry;
        CHECK(squares == doctest::Approx(expected_squares).epsilon(1e-4));
        return saved;
    }
};

} // namespace

TEST_CASE("every kernel scores as the plain reference does, and a row's bits ignore its batch") {
    for (const FlowShape &shape : shapes) {
        const RandomFlow flow(shape);
        for (const Kernels *kernels : every_set()) {
            CAPTURE(kernels->id);
            CAPTURE(shape.dimensions);
            const PackedFlow packed(flow, *kernels);
            Batch longest(shape, 67);
            longest.score(packed);
            for (int64_t row = 0; row < 67; ++row)
                CHECK(longest.log_density[row] ==
                      doctest::Approx(longest.expected(flow, row)).epsilon(1e-5));
            for (const int64_t rows : {1, 2, 3, 8, 17, 24, 25, 49}) {
                Batch batch(shape, rows);
                batch.score(packed);
                CHECK(std::equal(batch.log_density.begin(), batch.log_density.end(),
                                 longest.log_density.begin()));
            }
        }
    }
}

TEST_CASE("every kernel's gradient matches finite differences of the reference") {
    for (const FlowShape &shape : shapes) {
        RandomFlow flow(shape);
        Batch batch(shape, shape.dimensions > 8 ? 5 : 53);
        const auto count = static_cast<int64_t>(flow.parameters.size());
        const auto loss = [&](int64_t index, double change) {
            const double before = flow.parameters[index];
            flow.parameters[index] += change;
            double sum = 0;
            for (size_t row = 0; row < batch.log_density.size(); ++row)
                sum -= batch.expected(flow, row);
            flow.parameters[index] = before;
            return sum;
        };
        const std::vector<float> scalar =
            batch.gradient(PackedFlow(flow, *find_kernels(EVENLY_KERNELS_SCALAR)), count);
        for (int64_t index = 0; index < count; index += 1 + count / 150)
            CHECK(scalar[index] ==
                  doctest::Approx((loss(index, 1e-7) - loss(index, -1e-7)) / 2e-7).epsilon(5e-4));
        for (const Kernels *kernels : every_set()) {
            CAPTURE(kernels->id);
            CAPTURE(shape.dimensions);
            const std::vector<float> gradient = batch.gradient(PackedFlow(flow, *kernels), count);
            for (int64_t i = 0; i < count; ++i)
                CHECK(gradient[i] == doctest::Approx(scalar[i]).epsilon(5e-4));
        }
    }
}

TEST_CASE("every kernel's gradient has the same bits however the batch is cut into stages") {
    // One thread takes these rows in several stages; more threads take the layers so. A row's two
    // labels share their classes.
    const RandomFlow flow({3, 2, 5, 2, {20, 50}, 1});
    const auto count = static_cast<int64_t>(flow.parameters.size());
    for (const Kernels *kernels : every_set()) {
        CAPTURE(kernels->id);
        const PackedFlow packed(flow, *kernels);
        Batch batch(flow.shape, kernels->lanes == 16 ? 203 : 1651);
        const std::vector<float> alone = batch.gradient(packed, count);
        const double squares = batch.squares;
        for (const int32_t threads : {2, 3}) {
            CHECK(batch.gradient(packed, count, threads) == alone);
            CHECK(batch.squares == squares);
        }
    }
}

TEST_CASE("the gradient's memory does not grow as a flow loses dimensions") {
    for (const int64_t threads : {1, 2, 3}) {
        int64_t smaller = 0;
        for (int32_t dimensions = 1; dimensions < 300; ++dimensions) {
            Arena counter;
            const FlowPlan plan =
                FlowPlan::layout(counter, {dimensions, 0, 10, 2, {32, 32}}, wide_kernels);
            Backprop::layout(counter, plan, 256, threads);
            CHECK(counter.needed() >= smaller);
            smaller = counter.needed();
        }
    }
}

TEST_CASE("every kernel's affine step is exact over the whole range of scales") {
    for (const Kernels *kernels : every_set())
        for (float s = -1e4F; s < 1e4F; s += 0.01F + 0.1F * std::fabs(s)) {
            const float outputs[] = {0, s};
            const float x = 1;
            const int32_t slot = 0;
            float z = 0;
            double log_scale = 0;
            kernels->affine_row(outputs, &x, &slot, 1, &z, &log_scale);
            CHECK(log_scale ==
                  doctest::Approx(s / (1 + std::fabs(s) / std::log(1000.0))).epsilon(1e-6));
            CHECK(z / std::exp(log_scale) == doctest::Approx(1).epsilon(2e-7));
        }
}

TEST_CASE("every kernel's dense product matches a plain loop") {
    for (const Kernels *kernels : every_set())
        for (const int64_t length : {1, 7, 16, 37}) {
            constexpr int64_t count = 5;
            constexpr int64_t outputs = 7;
            std::vector<float> values((count + outputs) * length);
            for (size_t i = 0; i < values.size(); ++i) values[i] = Random(1).normal(i);
            std::vector<float> out(count * outputs);
            kernels->dots(values.data(), count, &values[count * length], outputs, length,
                          out.data());
            for (int64_t i = 0; i < count * outputs; ++i) {
                double sum = 0;
                for (int64_t j = 0; j < length; ++j)
                    sum += values[i / outputs * length + j] *
                           values[(count + i % outputs) * length + j];
                CHECK(out[i] == doctest::Approx(sum).epsilon(1e-5));
            }
        }
}

TEST_CASE("every kernel's Adam step is Kingma and Ba's") {
    for (const Kernels *kernels : every_set()) {
        std::vector<float> gradient(32, 6);
        std::vector<float> mean(32, 1);
        std::vector<float> variance(32, 4);
        std::vector<float> parameters(32, 5);
        kernels->adam({0.5F, 0.1F, 2}, gradient.data(), 32, mean.data(), variance.data(),
                      parameters.data());
        CHECK(mean[31] == doctest::Approx(0.9 * 1 + 0.1 * 3));
        CHECK(variance[31] == doctest::Approx(0.999 * 4 + 0.001 * 9));
        CHECK(parameters[31] == doctest::Approx(5 - 0.1 * 1.2 / std::sqrt(2 * 4.005)));
    }
}
