#include <string>

#include "collect/state.hpp"
#include "host.hpp"
#include "support/files.hpp"

namespace {

// Has a shift and a stuck stretch, so that every part of the state is in play.
std::vector<Row> eventful_rows() {
    return make_rows(4000, [](int64_t i) {
        return i >= 1500 && i < 1700 ? Row{2, 2, 2} : normal_row(i, i < 2200 ? 0 : 5);
    });
}

evenly_status load_status(const evenly_model *model, const Buffer &state, evenly_error &error) {
    static Buffer memory(1 << 20);
    evenly_collector *collector = nullptr;
    return model != nullptr
               ? evenly_collector_load(model, state.data(), state.size(), memory.data(),
                                       memory.size(), &collector, &error)
               : evenly_collector_cold_load(state.data(), state.size(), memory.data(),
                                            memory.size(), &collector, &error);
}

Buffer small_state() {
    evenly_collector_options options = with_slots(4);
    options.repeat_distance = -1;
    Host host(normal_model(), options);
    host.offer(normal_rows(50));
    return host.save();
}

} // namespace

TEST_CASE("a restored collector decides as one that never stopped, even in the middle of a fit") {
    const auto rows = eventful_rows();
    const evenly_model *const no_model = nullptr;
    for (const evenly_collector_options &options : {with_rate(0.1), with_slots(40)}) {
        for (const evenly_model *model : {normal_model(), no_model}) {
            const auto start = [&] {
                return model != nullptr ? Host(model, options) : Host(options, quick_fit());
            };
            Host steady = start();
            Buffer state = start().save();
            int saves_in_a_fit = 0;
            for (int64_t first = 0; first < 4000; first += 200) {
                Host restored(model, state);
                CHECK(same_bits(restored.offer(rows, first, first + 200, 256, 6),
                                steady.offer(rows, first, first + 200, 256, 6)));
                state = restored.save();
                CHECK(state == steady.save());
                saves_in_a_fit += steady.info().fit_pending;
            }
            CHECK(steady.info().drift_alarms > 0);
            if (model == nullptr) CHECK(saves_in_a_fit > 3);
        }
    }
}

TEST_CASE("cover can be restored at any row, in the middle of a run or a window too") {
    const auto rows = eventful_rows();
    evenly_collector_options runs = with_rate(0.2), windows = with_slots(40);
    runs.before = runs.after = 5;
    runs.max_gap = 90;
    runs.window = windows.window = 4;
    for (const evenly_collector_options &options :
         {with_rate(0.1), with_slots(40), runs, windows}) {
        Host steady(options);
        Buffer state = steady.save();
        const size_t at_first = state.size();
        for (int64_t first = 0; first < 4000; first += 25) {
            Host restored(nullptr, state);
            REQUIRE(same_bits(restored.offer(rows, first, first + 25),
                              steady.offer(rows, first, first + 25)));
            state = restored.save();
        }
        CHECK(state == steady.save());
        CHECK(state.size() == at_first);
    }
}

TEST_CASE("a state holds its names, and gives back what was attached") {
    const char *const names[] = {"x", "", "z"}, *const classes[] = {"idle", "busy"};
    evenly_stream stream = plain_stream();
    stream.column_names = names;
    stream.class_names = classes;
    stream.classes = 2;
    const Host host(with_slots(5), stream);
    testing::Checked ok;
    size_t size = 0;
    ok(evenly_collector_attach_size(host.collector, 4, &size, &ok));
    Buffer state(size);
    ok(evenly_collector_attach(host.collector, "rows", 4, state.data(), size, &ok));

    auto info = testing::sized<evenly_state_info>();
    ok(evenly_state_describe(state.data(), size, &info, &ok));
    CHECK(std::string(static_cast<const char *>(info.attachment), info.attachment_size) == "rows");
    CHECK(info.slots == 5);
    const Host loaded(nullptr, state);
    CHECK(loaded.save() == host.save());
    CHECK(std::string(evenly_collector_column_name(loaded.collector, 2)) == "z");
    CHECK(std::string(evenly_collector_class_name(loaded.collector, 1)) == "busy");
    CHECK(evenly_collector_class_name(loaded.collector, 2) == nullptr);
}

TEST_CASE("a collector can be restored between any two small steps of a fit") {
    const auto rows = normal_rows(1500);
    evenly_fit_options fitting = quick_fit();
    fitting.step_rows = 2;
    fitting.max_epochs = 1;
    Host steady(with_rate(0.1), fitting);
    Buffer state = steady.save();
    for (int64_t row = 0; row < 1500; ++row) {
        Host restored(nullptr, state);
        for (Host *host : {&restored, &steady}) {
            host->offer(rows, row, row + 1, 1, 0);
            auto progress = testing::sized<evenly_progress>();
            REQUIRE(evenly_collector_step(host->collector, nullptr, &progress, nullptr) ==
                    EVENLY_OK);
        }
        state = restored.save();
        REQUIRE(state == steady.save());
    }
    CHECK(steady.info().fits == 1);
}

TEST_CASE("with a fixed model, the saved size never changes") {
    Host host(normal_model(), with_slots(40));
    const size_t at_first = host.save().size();
    host.offer(eventful_rows());
    CHECK(host.save().size() == at_first);
}

TEST_CASE("every truncation and every changed byte of a state is refused") {
    const Buffer state = small_state();
    evenly_error error;
    for (size_t i = 1; i < state.size(); ++i) {
        CHECK(load_status(normal_model(), Buffer(state.begin(), state.begin() + i), error) ==
              EVENLY_BAD_FILE);
        Buffer changed = state;
        changed[i] ^= 0x10;
        CHECK(load_status(normal_model(), changed, error) != EVENLY_OK);
    }
}

TEST_CASE("a slot that is listed twice is refused, even under a good checksum") {
    Buffer state = small_state();
    const std::string next_tag = "DRFT";
    const auto order_end =
        std::search(state.begin(), state.end(), next_tag.begin(), next_tag.end());
    uint8_t *last_slot = &*(order_end - sizeof(int32_t));
    std::memcpy(last_slot, last_slot - sizeof(int32_t), sizeof(int32_t));
    evenly::seal(evenly::state_file, {state.data(), static_cast<int64_t>(state.size())});
    evenly_error error;
    CHECK(load_status(normal_model(), state, error) == EVENLY_BAD_FILE);
    CHECK(std::string(error.message).find("no collector can reach") != std::string::npos);
}

TEST_CASE("a state loads only as what it was saved from") {
    Host cold(with_rate(0.1), quick_fit());
    cold.offer(normal_rows(300));
    const evenly_model *other = nullptr;
    REQUIRE(evenly_collector_model(cold.collector, &other, nullptr) == EVENLY_OK);
    evenly_error error;
    CHECK(load_status(other, small_state(), error) == EVENLY_BAD_ARGUMENT);
    CHECK(std::string(error.message).find("another model") != std::string::npos);
    CHECK(load_status(nullptr, small_state(), error) == EVENLY_BAD_ARGUMENT);
    CHECK(load_status(other, cold.save(), error) == EVENLY_BAD_ARGUMENT);
}

TEST_CASE("states saved by the first release load, and keep the rows that they did then") {
    const std::string folder = EVENLY_TESTS_DIR "/collect/saved/";
    const testing::Model model = testing::Model::load(read_bytes(folder + "model.evenly"));
    for (const std::string name : {"rate", "reservoir", "cold"}) {
        CAPTURE(name);
        Host host(name == "cold" ? nullptr : model.handle, read_bytes(folder + name + ".state"));
        const int64_t rows_before = host.info().rows;
        std::ifstream lines(folder + name + ".txt");
        Row row{};
        evenly_decision then{};
        while (lines >> row[0] >> row[1] >> row[2] >> then.keep >> then.slot >> then.flags >>
               then.probability) {
            const evenly_decision now = host.offer({row}, 0, 1, 1, 0)[0];
            CHECK(now.keep == then.keep);
            CHECK(now.slot == then.slot);
            CHECK((now.flags | EVENLY_DECISION_DRIFT) == (then.flags | EVENLY_DECISION_DRIFT));
            CHECK(now.probability / then.probability == doctest::Approx(1).epsilon(1e-3));
        }
        CHECK(host.info().rows == rows_before + 60);
    }
}
