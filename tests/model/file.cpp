#include <cmath>

#include "model/parts.hpp"
#include "support/api.hpp"

using namespace testing;

namespace {

std::vector<uint8_t> small_file() {
    evenly_fit_options options = small_flow(1);
    options.hidden = 3;
    return Fitted(banana(100, 2, 2), options).save();
}

evenly_status try_load(const std::vector<uint8_t> &bytes, Checked &error) {
    size_t size = 0;
    error.message[0] = '\0';
    if (evenly_model_load_size(bytes.data(), bytes.size(), nullptr, &size, &error) != EVENLY_OK)
        return error.status;
    REQUIRE(size < 1000000);
    const Buffer memory(size);
    const evenly_model *model = nullptr;
    return evenly_model_load(bytes.data(), bytes.size(), nullptr, memory.data(), size, &model,
                             &error);
}

} // namespace

TEST_CASE("a saved model gives the same results, names and bytes") {
    Table table = banana(300, 20, 2);
    std::vector<const char *> columns(20, "x");
    columns[19] = "größe";
    const char *classes[] = {"cat", "", "unused"};
    evenly_fit_options options = small_flow();
    options.column_names = columns.data();
    options.class_names = classes;
    options.classes = 3;
    Fitted fitted(table, options);
    Model loaded = Model::load(fitted.save());
    CHECK(loaded.score(table) == fitted.log_density());
    CHECK(loaded.weigh(table) == fitted.weights());
    CHECK(loaded.save() == fitted.save());
    auto column = sized<evenly_column_info>();
    auto label = sized<evenly_class_info>();
    loaded.ok(evenly_model_describe_column(loaded.handle, 19, &column, &loaded.ok));
    loaded.ok(evenly_model_describe_class(loaded.handle, 2, &label, &loaded.ok));
    CHECK(std::string(column.name) == "größe");
    CHECK(std::string(label.name) == "unused");
    CHECK(label.known == 0);
}

TEST_CASE("every instruction set scores a file alike, and the scalar one needs no copy of it") {
    const Table table = banana(300, 8);
    evenly_fit_options options = small_flow();
    options.hidden = 64;
    Fitted fitted(table, options);
    const std::vector<uint8_t> bytes = fitted.save();
    const Values expected = fitted.log_density();
    for (int32_t kernels = EVENLY_KERNELS_SCALAR; kernels <= EVENLY_KERNELS_NEON; ++kernels) {
        const evenly_load_options in_place{sizeof in_place, kernels, 1, EVENLY_PRECISION_SAVED, 0};
        size_t size = 0;
        if (evenly_model_load_size(bytes.data(), bytes.size(), &in_place, &size, nullptr) ==
            EVENLY_UNSUPPORTED)
            continue;
        if (kernels == EVENLY_KERNELS_SCALAR) CHECK(size < bytes.size() / 4);
        const Values found = Model::load(bytes, &in_place).score(table);
        for (int64_t i = 0; i < table.rows; ++i)
            CHECK(found[i] == doctest::Approx(expected[i]).epsilon(1e-5));
    }
}

TEST_CASE("every truncation and every changed byte is refused with a message") {
    const std::vector<uint8_t> good = small_file();
    Checked error;
    const auto refused = [&](const std::vector<uint8_t> &bytes) {
        const evenly_status status = try_load(bytes, error);
        return (status == EVENLY_BAD_FILE || status == EVENLY_NEWER_VERSION) && error.says("model");
    };
    REQUIRE(!refused(good));
    for (size_t place = 0; place < good.size(); ++place) {
        CHECK(refused({good.begin(), good.begin() + place}));
        // A CRC-32 sees any change within one byte, so past the header each bit is enough.
        for (int change = 1; change < 256; change = place < 24 ? change + 1 : 2 * change) {
            std::vector<uint8_t> bytes = good;
            bytes[place] ^= change;
            CHECK(refused(bytes));
        }
    }
}

TEST_CASE("behind a repaired checksum, a changed size is still refused") {
    const std::vector<uint8_t> good = small_file();
    for (const size_t field :
         {32, 40, 56, 60, 80, 88}) { // two sections' lengths, the shape, and an array's length
        std::vector<uint8_t> bytes = good;
        ++bytes[field];
        evenly::seal(evenly::model_kind, {bytes.data(), static_cast<int64_t>(bytes.size())});
        Checked error;
        CHECK(try_load(bytes, error) == EVENLY_BAD_FILE);
        CHECK(error.says("damaged"));
    }
}

TEST_CASE("a file from a later release, or of another kind, says so") {
    std::vector<uint8_t> bytes = small_file();
    Checked error;
    bytes[8] = 3;
    CHECK(try_load(bytes, error) == EVENLY_NEWER_VERSION);
    CHECK(error.says("upgrade"));
    bytes[0] = 'x';
    CHECK(try_load(bytes, error) == EVENLY_BAD_FILE);
    CHECK(error.says("not an evenly model"));
}
