#include "risk/calls.hpp"

using namespace risk_tests;

TEST_CASE("Eq. 8 adds the distance, and is an estimate if its input is") {
    auto bound = blank<evenly_bound>();
    REQUIRE(evenly_shift_bound(0.1, 0.3, 0, &bound, nullptr) == EVENLY_OK);
    CHECK(bound.value == near(0.4));
    CHECK(bound.kind == EVENLY_RISK_BOUND);
    CHECK(bound.cautions == 0);
    REQUIRE(evenly_shift_bound(0.1, 1.5, 1, &bound, nullptr) == EVENLY_OK);
    CHECK(bound.kind == EVENLY_RISK_ESTIMATE);
    CHECK(bound.cautions == EVENLY_RISK_VACUOUS);
    CHECK(evenly_shift_bound(0.1, 2.5, 0, &bound, nullptr) == EVENLY_BAD_ARGUMENT);
}

TEST_CASE("Theorem 4.3 gives each of its terms") {
    auto bound = blank<evenly_bound>();
    const double confidence = 1 - std::exp(-2.0);
    REQUIRE(evenly_rebalancing_bound(0.05, 40000, 4, 3, 8, 0.01, 0.1, confidence, 0, &bound,
                                     nullptr) == EVENLY_OK);
    CHECK(bound.risk_term == 0.05);
    CHECK(bound.transport_term == near(0.2)); // (4 * 3 + 8) * 0.01
    CHECK(bound.sampling_term == near(0.08)); // 2 * 4 * sqrt(2 * 2 / 40000)
    CHECK(bound.distance_term == 0.1);
    CHECK(bound.value == near(0.43));
    CHECK(bound.confidence == confidence);
    CHECK(evenly_rebalancing_bound(0.05, 0, 4, 3, 8, 0.01, 0.1, 0.9, 0, &bound, nullptr) ==
          EVENLY_BAD_ARGUMENT);
}

TEST_CASE("Appendix H says nothing until 256 exp(KL) rows") {
    auto bound = blank<evenly_bound>();
    const double kl = std::log(10.0);
    REQUIRE(evenly_validation_bound(0.01, 2559, kl, 0, 0, &bound, nullptr) == EVENLY_OK);
    CHECK(bound.cautions == EVENLY_RISK_VACUOUS);
    REQUIRE(evenly_validation_bound(0.01, 2561, kl, 0, 0, &bound, nullptr) == EVENLY_OK);
    CHECK(bound.cautions == 0);
    // epsilon^2 = 0.01 + 2 * 0.015
    REQUIRE(evenly_validation_bound(0.01, 1000000000, kl, 0.015 * 0.015, 0, &bound, nullptr) ==
            EVENLY_OK);
    CHECK(bound.sampling_term == near(0.05));
    CHECK(bound.confidence == near(0.6));
    REQUIRE(evenly_validation_bound(0, 5, kl, 0, 0, &bound, nullptr) == EVENLY_OK);
    CHECK(std::isinf(bound.value));
}

TEST_CASE("Theorem 4.2 uses Pinsker's inequality until the L1 distance reaches 2") {
    auto bound = blank<evenly_bound>();
    REQUIRE(evenly_finetuning_bound(0.4, 0.005, 0, &bound, nullptr) == EVENLY_OK);
    CHECK(bound.value == near(0.6));
    CHECK(bound.cautions == EVENLY_RISK_CHANCE_FLOOR);
    REQUIRE(evenly_finetuning_bound(0.1, 50, 0, &bound, nullptr) == EVENLY_OK);
    CHECK(bound.distance_term == 4);
    CHECK((bound.cautions & EVENLY_RISK_VACUOUS) != 0);
}

TEST_CASE("distances add up over tensors of either type") {
    const float zeros[] = {0, 0};
    const Values moved{3, 4}, start{1}, end{13}, fisher{4, 0};
    const evenly_matrix initial = evenly_matrix_f32(zeros, 1, 2), current = matrix(moved, 2);
    const evenly_matrix precision = matrix(fisher, 2);
    const evenly_matrix bias = matrix(start, 1), new_bias = matrix(end, 1);
    auto movement = blank<evenly_movement>();
    REQUIRE(evenly_movement_add(&initial, &current, &precision, nullptr, &movement, nullptr) ==
            EVENLY_OK);
    REQUIRE(evenly_movement_add(&bias, &new_bias, nullptr, nullptr, &movement, nullptr) ==
            EVENLY_OK);
    CHECK(movement.tensors == 2);
    CHECK(movement.parameters == 3);
    CHECK(movement.distance == near(13));
    CHECK(movement.fisher_distance == near(std::sqrt(36.0 + 144)));
    CHECK(movement.kl == near(90));

    const Values broken{1, NAN};
    const evenly_matrix diverged = matrix(broken, 2);
    evenly_error error{};
    CHECK(evenly_movement_add(&initial, &diverged, nullptr, nullptr, &movement, &error) ==
          EVENLY_BAD_DATA);
    CHECK(error.column == 1);
    CHECK(evenly_movement_add(&initial, &bias, nullptr, nullptr, &movement, nullptr) ==
          EVENLY_BAD_ARGUMENT);
    CHECK(movement.distance == near(13));
}

TEST_CASE("the Gaussian KL agrees with numerical integration") {
    const double prior_mean = 0.5, prior_precision = 2, mean = -0.3, precision = 7;
    const auto log_normal = [](double x, double centre, double sharpness) {
        return (std::log(sharpness / (2 * M_PI)) - sharpness * (x - centre) * (x - centre)) / 2;
    };
    double integral = 0;
    for (int i = -1000; i <= 1000; ++i) {
        const double posterior = log_normal(0.01 * i, mean, precision);
        integral += 0.01 * std::exp(posterior) *
                    (posterior - log_normal(0.01 * i, prior_mean, prior_precision));
    }
    const auto repeated = [](const double &value) {
        return evenly_matrix{&value, EVENLY_FLOAT64, 5, 2, 0, 0};
    };
    const evenly_matrix tensors[] = {repeated(prior_mean), repeated(mean),
                                     repeated(prior_precision), repeated(precision)};
    auto movement = blank<evenly_movement>();
    REQUIRE(evenly_movement_add(&tensors[0], &tensors[1], &tensors[2], &tensors[3], &movement,
                                nullptr) == EVENLY_OK);
    CHECK(movement.kl == near(10 * integral));
}

TEST_CASE("WDL2 takes the nearest checkpoint under the ceiling") {
    const Values distances{0, 3, 2, 2, 5}, risks{0.5, 0.1, 0.15, 0.12, 0.05};
    int64_t chosen = 0;
    evenly_error error{};
    const auto choose = [&](double ceiling) {
        return evenly_choose_checkpoint(distances.data(), risks.data(), 5, ceiling, &chosen,
                                        &error);
    };
    REQUIRE(choose(0.2) == EVENLY_OK);
    CHECK(chosen == 2);
    REQUIRE(choose(0.1) == EVENLY_OK);
    CHECK(chosen == 1);
    CHECK(choose(0.01) == EVENLY_BAD_DATA);
    CHECK(mentions(error, "the lowest is 0.05"));
}
