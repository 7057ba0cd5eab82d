#include <cmath>

#include "support/api.hpp"

using namespace testing;

namespace {

struct WithModel {
    Table table = banana(100, 3, 2);
    evenly_fit_options options = small_flow(1);
    Fitted fitted{table, options};
    Buffer scratch = fitted.scratch();
    evenly_matrix rows = table.matrix();
    Values out = Values(300);
    Checked error;

    evenly_status score(const evenly_parallel *parallel = nullptr) {
        return evenly_model_score(fitted.handle, &rows, table.label_data(), parallel,
                                  scratch.data(), scratch.size, out.data(), &error);
    }
    evenly_status fit() {
        Fitted other;
        const evenly_status started = other.start(table, options);
        const evenly_status status = started != EVENLY_OK ? started : other.run();
        error = other.ok;
        return status;
    }
    void expect(evenly_status returned, evenly_status status, const char *words) const {
        CHECK(returned == status);
        CHECK(error.status == status);
        CHECK_MESSAGE(error.says(words), std::string(error.message));
    }
};

} // namespace

TEST_CASE_FIXTURE(WithModel, "NaN and infinity are refused by row and column") {
    table(70, 2) = NAN;
    table(90, 1) = INFINITY;
    const evenly_parallel parallel = backwards(3);
    scratch = fitted.scratch(3);
    expect(score(&parallel), EVENLY_BAD_DATA, "row 70, column 2 is NaN");
    table(70, 2) = 0;
    expect(fit(), EVENLY_BAD_DATA, "row 90, column 1 is infinite");
    CHECK(error.row == 90);
    CHECK(error.column == 1);
}

TEST_CASE_FIXTURE(WithModel, "a label that fitting never saw has its own status") {
    table.labels[5] = 7;
    expect(score(), EVENLY_UNKNOWN_LABEL, "row 5 has label 7");
    table.labels[5] = -1;
    expect(score(), EVENLY_UNKNOWN_LABEL, "label -1");
    expect(fit(), EVENLY_BAD_DATA, "row 5 has label -1");
    table.labels[5] = INT32_MAX;
    expect(fit(), EVENLY_TOO_LARGE, "largest label");
    expect(evenly_model_weigh(fitted.handle, &rows, nullptr, nullptr, scratch.data(), scratch.size,
                              out.data(), nullptr, &error),
           EVENLY_BAD_ARGUMENT, "pass a label for each row");
}

TEST_CASE_FIXTURE(WithModel, "a short buffer says how many bytes are needed") {
    const auto expect_short = [&](evenly_status returned, size_t needed) {
        expect(returned, EVENLY_SHORT_BUFFER, "give 1 more");
        CHECK(error.needed_bytes == needed);
    };
    const size_t scratch_size = scratch.size--;
    expect_short(score(), scratch_size);
    const Buffer memory(fitted.memory.size - 1);
    evenly_fit *fit = nullptr;
    expect_short(evenly_fit_init(&rows, table.label_data(), &options, nullptr, memory.data(),
                                 memory.size, &fit, &error),
                 fitted.memory.size);
    std::vector<uint8_t> bytes = fitted.save();
    expect_short(evenly_model_save(fitted.handle, bytes.data(), bytes.size() - 1, &error),
                 bytes.size());
    const size_t size = Model::load(bytes).memory.size;
    const evenly_model *model = nullptr;
    expect_short(evenly_model_load(bytes.data(), bytes.size(), nullptr, Buffer(size).data(),
                                   size - 1, &model, &error),
                 size);
}

TEST_CASE_FIXTURE(WithModel, "a bad matrix is refused by its fault") {
    const auto with = [&](auto evenly_matrix::*field, auto value) {
        rows = table.matrix();
        rows.*field = value;
        return score();
    };
    expect(with(&evenly_matrix::type, 0), EVENLY_BAD_ARGUMENT, "type 0");
    expect(with(&evenly_matrix::rows, -1), EVENLY_BAD_ARGUMENT, "number of rows is -1");
    expect(with(&evenly_matrix::columns, 2), EVENLY_BAD_ARGUMENT,
           "2 columns, but the model takes 3");
    expect(with(&evenly_matrix::columns, 65537), EVENLY_TOO_LARGE, "limit is 65536");
    expect(with(&evenly_matrix::row_stride, INT64_MAX), EVENLY_TOO_LARGE, "strides");
    expect(with(&evenly_matrix::data, nullptr), EVENLY_BAD_ARGUMENT, "data of rows is NULL");
    CHECK(with(&evenly_matrix::rows, 0) == EVENLY_OK);
}

TEST_CASE_FIXTURE(WithModel, "a bad option is refused by its name") {
    using O = evenly_fit_options;
    const auto with = [&](auto O::*field, auto value) {
        options = small_flow(1);
        options.*field = value;
        return fit();
    };
    expect(with(&O::layers, 0), EVENLY_BAD_ARGUMENT, "layers is 0");
    expect(with(&O::hidden, 8193), EVENLY_TOO_LARGE, "hidden is 8193");
    expect(with(&O::reducer, 9), EVENLY_BAD_ARGUMENT, "reducer is 9");
    expect(with(&O::folds, 1), EVENLY_BAD_ARGUMENT, "folds is 1");
    expect(with(&O::kernels, -1), EVENLY_BAD_ARGUMENT, "kernels is -1");
    expect(with(&O::learning_rate, NAN), EVENLY_BAD_ARGUMENT, "learning_rate");
    expect(with(&O::held_out_fraction, 1), EVENLY_BAD_ARGUMENT, "held_out_fraction");
    expect(with(&O::struct_size, 0), EVENLY_BAD_ARGUMENT, "struct_size");
    expect(with(&O::struct_size, 4096), EVENLY_NEWER_VERSION, "struct_size");
    table = Table(0, 3);
    expect(with(&O::seed, 0), EVENLY_BAD_DATA, "no rows");
}

TEST_CASE_FIXTURE(WithModel, "null and mixed-up handles are refused") {
    size_t size = 0;
    auto progress = sized<evenly_progress>();
    expect(evenly_model_save_size(nullptr, &size, &error), EVENLY_BAD_ARGUMENT, "model is NULL");
    expect(evenly_model_save_size(fitted.handle, nullptr, &error), EVENLY_BAD_ARGUMENT,
           "size is NULL");
    expect(evenly_model_save_size(reinterpret_cast<evenly_model *>(fitted.fit), &size, &error),
           EVENLY_BAD_ARGUMENT, "not a handle of that kind");
    expect(evenly_fit_step(nullptr, nullptr, &progress, &error), EVENLY_BAD_ARGUMENT,
           "fit is NULL");
    expect(evenly_fit_step(fitted.fit, nullptr, nullptr, &error), EVENLY_BAD_ARGUMENT,
           "progress is NULL");
    expect(evenly_model_load_size(nullptr, 9, nullptr, &size, &error), EVENLY_BAD_ARGUMENT,
           "bytes is NULL");
    const evenly_parallel broken{nullptr, nullptr, 1};
    expect(score(&broken), EVENLY_BAD_ARGUMENT, "run is NULL");
    CHECK(evenly_model_save_size(nullptr, &size, nullptr) == EVENLY_BAD_ARGUMENT);
}

TEST_CASE_FIXTURE(WithModel, "results wait for the last step, and a failed fit stays failed") {
    table(99, 0) = NAN;
    Fitted other;
    other.ok(other.start(table, options));
    expect(evenly_fit_model(other.fit, &other.handle, &error), EVENLY_NOT_READY, "not finished");
    CHECK(other.run() == EVENLY_BAD_DATA);
    table(99, 0) = 0;
    CHECK(other.run() == EVENLY_BAD_DATA);
    expect(evenly_fit_weights(fitted.fit, 1, out.data(), nullptr, nullptr, &error),
           EVENLY_BAD_ARGUMENT, "folds");
}

TEST_CASE_FIXTURE(WithModel, "a NaN that is written between two steps is refused too") {
    Fitted other;
    auto progress = sized<evenly_progress>();
    other.ok(other.start(table, options));
    other.ok(evenly_fit_step(other.fit, nullptr, &progress, &other.ok));
    table(40, 1) = NAN;
    CHECK(other.run() == EVENLY_BAD_DATA);
    CHECK(other.ok.says("row 40, column 1"));
}

TEST_CASE_FIXTURE(WithModel, "the largest sizes are counted without overflow") {
    rows = {nullptr, EVENLY_FLOAT32, EVENLY_MAX_ROWS, EVENLY_MAX_COLUMNS, 0, 0};
    options.reducer = EVENLY_REDUCE_NONE;
    options.layers = EVENLY_MAX_LAYERS;
    options.hidden = EVENLY_MAX_HIDDEN;
    options.threads = EVENLY_MAX_THREADS;
    options.sample_rows = options.batch_size = 1 << 30;
    size_t size = 0;
    const evenly_status status = evenly_fit_size(&rows, nullptr, &options, &size, &error);
    CHECK((status == EVENLY_TOO_LARGE || size / 1e17 > 1));
}
