// Adam with its labels' moves put off, against one that moves every weight in every update.
#include "flow/adam.hpp"

#include <doctest/doctest.h>

#include "flow/reference.hpp"

using namespace evenly;
using namespace testing;

TEST_CASE("a label's weights end where plain Adam leaves them, however seldom it comes") {
    constexpr int64_t width = 16, labels = 9, per_table = (labels + 2) * width;
    constexpr double warm_up = 20, scale = 0.5;
    for (int32_t id = EVENLY_KERNELS_SCALAR; id <= EVENLY_KERNELS_NEON; ++id) {
        const Kernels *kernels = find_kernels(id);
        if (kernels == nullptr) continue;
        CAPTURE(id);
        std::vector<float> weights(2 * per_table), gradient(weights.size(), NAN);
        std::vector<double> plain(weights.size()), mean(plain), variance(plain);
        std::vector<uint8_t> memory;
        Adam adam =
            placed(memory, [&](Arena &a) { return Adam::layout(a, 2 * per_table, 2, labels); });
        adam.table_starts()[0] = 0;
        adam.table_starts()[1] = per_table;
        adam.start(*kernels, span_of(weights), span_of(gradient), labels, width, warm_up);

        const Random random(7);
        for (int64_t t = 1; t <= 600; ++t) {
            // Label k comes in one batch of 2^k, and the last never.
            const auto comes = [&](int64_t label) {
                return label < labels - 1 && random.stream(label).below(t, 1 << label) == 0;
            };
            for (int32_t label = 0; label < 2 * labels; ++label)
                if (comes(label / 2)) adam.admit(label / 2);
            const double rate = t <= 300 ? 0.01 : 0.002, time = static_cast<double>(t);
            double squares = 0;
            for (int64_t i = 0; i < 2 * per_table; ++i) {
                const int64_t label = i % per_table / width;
                const auto drawn = static_cast<float>(random.stream(100 + t).uniform(i) - 0.4);
                if (label >= labels) {
                    gradient[i] = drawn;
                } else if (comes(label)) {
                    REQUIRE(std::fabs(weights[i] - plain[i]) < 1e-4);
                    gradient[i] += drawn;
                    squares += drawn * drawn;
                }
                const double g = label >= labels || comes(label) ? scale * drawn : 0;
                mean[i] += (1 - adam_beta1) * (g - mean[i]);
                variance[i] += (1 - adam_beta2) * (g * g - variance[i]);
                plain[i] -= rate * std::min(1.0, time / warm_up) * mean[i] /
                            (1 - std::pow(adam_beta1, t)) /
                            (std::sqrt(variance[i] / (1 - std::pow(adam_beta2, t))) + adam_epsilon);
            }
            CHECK(adam.admitted_squares() == doctest::Approx(squares));
            adam.update({}, rate, scale);
            if (t % 300 == 0) adam.settle();
        }
        for (size_t i = 0; i < plain.size(); ++i) CHECK(std::fabs(weights[i] - plain[i]) < 1e-4);
    }
}
