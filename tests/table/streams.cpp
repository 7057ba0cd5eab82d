// Collecting and tuning on rows with levels.
#include "support/typed.hpp"

using namespace testing;

namespace {

// A number that drops out now and then, a mode that is rarely 9, and a clock of one row a second.
Table stream(int64_t rows) {
    const evenly::Random random(4);
    return {rows, 3, [&](int64_t i, int64_t j) {
                if (j == 0) return i > 1000 && i % 250 == 125 ? NAN : random.normal(i);
                if (j == 1)
                    return i % 250 == 0 ? 9 : static_cast<double>(random.stream(1).below(i, 2));
                return 1.6e9 + static_cast<double>(i);
            }};
}

struct Cold {
    Buffer memory;
    evenly_collector *handle = nullptr;
    Checked ok;

    explicit Cold(const evenly_table *like) {
        evenly_collector_options options;
        ok(evenly_collector_options_init(sizeof options, &options, &ok));
        options.rate = 0.05;
        options.sample_rows = 1024;
        evenly_fit_options fitting = small_flow();
        fitting.table = like;
        size_t size = 0;
        ok(evenly_collector_cold_size(3, &options, &fitting, &size, &ok));
        memory = Buffer(size);
        ok(evenly_collector_cold_init(3, &options, &fitting, memory.data(), size, &handle, &ok));
    }

    evenly_decision offer(const Table &table, int64_t row) {
        const evenly_matrix one = evenly_matrix_f64(&table.values[3 * row], 1, 3);
        evenly_decision decision;
        ok(evenly_collector_offer(handle, &one, nullptr, &decision, &ok));
        for (auto progress = sized<evenly_progress>(); progress.done == 0;)
            ok(evenly_collector_step(handle, nullptr, &progress, &ok));
        return decision;
    }

    void restart() {
        size_t size = 0;
        ok(evenly_collector_save_size(handle, &size, &ok));
        const Buffer state(size);
        ok(evenly_collector_save(handle, state.data(), state.size, &ok));
        ok(evenly_collector_cold_load_size(state.data(), state.size, &size, &ok));
        memory = Buffer(size);
        ok(evenly_collector_cold_load(state.data(), state.size, memory.data(), size, &handle, &ok));
    }
};

} // namespace

TEST_CASE("a cold collector keeps rare levels and drop-outs, and time makes nothing novel") {
    const Table table = stream(6000);
    Table head = stream(10);
    const Typed typed(head, {number, category, moment});
    Cold steady(typed.handle), restarted(typed.handle);
    double rare = 0, gaps = 0;
    int64_t novel = 0;
    for (int64_t i = 0; i < table.rows; ++i) {
        if (i % 1500 == 1200) restarted.restart();
        const evenly_decision decision = steady.offer(table, i);
        REQUIRE(restarted.offer(table, i).probability == decision.probability);
        if (i < 2000) continue;
        rare += table(i, 1) == 9 ? decision.probability / 16 : 0;
        gaps += std::isnan(table(i, 0)) ? decision.probability / 16 : 0;
        novel += (decision.flags & EVENLY_DECISION_NOVEL) != 0 ? 1 : 0;
    }
    CHECK(rare > 0.4);
    CHECK(gaps > 0.4);
    CHECK(novel < 40);

    const evenly_model *model = nullptr;
    auto column = sized<evenly_column_info>();
    restarted.ok(evenly_collector_model(restarted.handle, &model, &restarted.ok));
    restarted.ok(evenly_model_describe_column(model, 1, &column, &restarted.ok));
    CHECK(std::string(column.name) == "b");

    // The state holds the names and kinds.
    const Values one = {1};
    Typed later;
    later.options.like_collector = restarted.handle;
    later.ok(later.build({source("c", one), source("b", one), source("a", one)}));
    CHECK(later.column(0).kind == moment);
    CHECK(later.column(1).kind == category);
}

TEST_CASE("a sensor that is stuck on a gap is stuck, whatever its clock says") {
    Table table = stream(600);
    for (int64_t i = 300; i < 600; ++i) {
        table(i, 0) = NAN;
        table(i, 1) = 1;
    }
    const Typed typed(table, {number, category, moment});
    Cold collector(typed.handle);
    evenly_decision last{};
    for (int64_t i = 0; i < 600; ++i) last = collector.offer(table, i);
    CHECK((last.flags & EVENLY_DECISION_STUCK) != 0);
}

#if EVENLY_HAVE_BLAS
TEST_CASE("tuning's probe sees the levels") {
    Table table = stream(1500);
    for (int64_t i = 0; i < table.rows; ++i) table.labels.push_back(table(i, 1) == 1 ? 1 : 0);
    const Typed typed(table, {number, category, moment});
    const evenly_matrix rows = table.matrix();
    auto data = sized<evenly_tune_data>();
    data.rows = data.validation_rows = &rows;
    data.labels = data.validation_labels = table.label_data();
    const evenly_fit_options fitting = small_flow(1);
    Checked ok;
    size_t size = 0;
    ok(evenly_tune_size(&data, &fitting, nullptr, &size, &ok));
    const Buffer memory(size);
    evenly_tune *tune = nullptr;
    ok(evenly_tune_init(&data, &fitting, nullptr, memory.data(), size, &tune, &ok));
    for (auto progress = sized<evenly_progress>(); progress.done == 0;)
        ok(evenly_tune_step(tune, nullptr, &progress, &ok));
    auto candidate = sized<evenly_tune_candidate>();
    ok(evenly_tune_describe_candidate(tune, 0, &candidate, &ok));
    CHECK(candidate.risk < 0.02);
}
#endif
