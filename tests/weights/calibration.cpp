#include "weights/calibration.hpp"

#include <cmath>

#include "weights/weighed.hpp"

using namespace evenly;

namespace {

constexpr int64_t rows = 600, classes = 3;

// Runs a calibrator, and holds what it saved.
struct Saved {
    Values log_density = normal_log_densities(rows, 4);
    Numbers labels = classes_of_sizes({400, 150, 50});
    Values storage = Values(Calibration::byte_count(classes) / sizeof(double));
    int steps = 1;

    explicit Saved(const WeightOptions &options) {
        Arena counter;
        Calibrator::layout(counter, rows, classes);
        std::vector<char> memory(counter.needed());
        Arena arena(memory.data(), memory.size());
        Calibrator calibrator = Calibrator::layout(arena, rows, classes);
        calibrator.start({log_density.data(), rows}, {labels.data(), rows}, classes, options,
                         bytes());
        while (!calibrator.step()) ++steps;
    }

    Span<uint8_t> bytes() {
        return {reinterpret_cast<uint8_t *>(storage.data()), Calibration::byte_count(classes)};
    }

    Status open(Calibration &calibration) {
        EVENLY_TRY(Calibration::parse(bytes(), classes, calibration, nullptr));
        return calibration.check_values(nullptr);
    }
};

} // namespace

TEST_CASE("a saved calibration gives each row its weight alone, and bounds unseen rows") {
    for (const int32_t which : {EVENLY_PRESET_DEFAULT, EVENLY_PRESET_PAPER}) {
        WeightOptions options = preset(which);
        options.junk_fraction = 0.03;
        Saved saved(options);
        Calibration calibration;
        REQUIRE(saved.open(calibration) == EVENLY_OK);
        Values alone;
        for (int64_t i = 0; i < rows; ++i)
            alone.push_back(calibration.weight(saved.log_density[i], saved.labels[i]));
        CHECK(alone == Weighed(saved.log_density, options, saved.labels).weights);
        for (int nats = -40; nats < 40; ++nats) {
            const double weight = calibration.weight(nats, 2);
            CHECK(weight <= calibration.max_weight);
            CHECK(calibration.curve(2).log_weight(nats) == doctest::Approx(std::log(weight)));
        }
    }
}

TEST_CASE("finding tau takes few passes over the rows") { CHECK(Saved(preset()).steps < 20); }

TEST_CASE("a saved calibration of the wrong size, or with a NaN anywhere, is refused") {
    Saved saved(preset());
    Calibration calibration;
    CHECK(Calibration::parse(saved.bytes(), classes + 1, calibration, nullptr) == EVENLY_BAD_FILE);
    CHECK(Calibration::parse(saved.bytes(), classes - 1, calibration, nullptr) == EVENLY_BAD_FILE);
    for (double &value : saved.storage) {
        const double sound = std::exchange(value, NAN);
        CHECK(saved.open(calibration) == EVENLY_BAD_FILE);
        value = sound;
    }
}
