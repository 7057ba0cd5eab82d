// Models whose flow has 16-bit weights.
#include <algorithm>
#include <cmath>

#include "model/parts.hpp"
#include "support/api.hpp"
#include "support/files.hpp"

using namespace testing;

namespace {

using File = std::vector<uint8_t>;
constexpr int32_t float16 = EVENLY_PRECISION_FLOAT16, float32 = EVENLY_PRECISION_FLOAT32;

evenly_load_options loading(int32_t precision, int32_t kernels = EVENLY_KERNELS_AUTO,
                            int64_t in_place = 0) {
    return {sizeof(evenly_load_options), kernels, in_place, precision, 0};
}

Model load_as(const File &file, const evenly_load_options &options) {
    return Model::load(file, &options);
}

evenly_status status_of(const File &file, const evenly_load_options &options, Checked &error) {
    size_t size = 0;
    if (evenly_model_load_size(file.data(), file.size(), &options, &size, &error) != EVENLY_OK)
        return error.status;
    const Buffer memory(size);
    const evenly_model *model = nullptr;
    return evenly_model_load(file.data(), file.size(), &options, memory.data(), size, &model,
                             &error);
}

evenly::ModelParts parts_of(const File &file) {
    evenly::ModelParts parts;
    REQUIRE(evenly::read_file({file.data(), int64_t(file.size())}, parts, nullptr) == EVENLY_OK);
    return parts;
}

File sealed(File file) {
    evenly::seal(evenly::model_kind, {file.data(), static_cast<int64_t>(file.size())});
    return file;
}

// The file with another value at `place`, which lies in it.
template <class T> File with(File file, const File &original, const T *place, T value) {
    std::memcpy(&file[reinterpret_cast<const uint8_t *>(place) - original.data()], &value,
                sizeof value);
    return sealed(file);
}

File::const_iterator find_tag(const File &file, const char *tag) {
    return std::search(file.begin(), file.end(), tag, tag + 4);
}

struct Halved {
    static evenly_fit_options options() {
        evenly_fit_options wider = small_flow(2);
        wider.hidden = 48;
        return wider;
    }

    Table table = banana(300, 6, 2);
    Fitted fitted{table, options()};
    File whole = fitted.save();
    Model model = load_as(whole, loading(float16));
    File file = model.save();
    Checked error;
};

} // namespace

TEST_CASE_FIXTURE(Halved, "16-bit weights take half the bytes, and give nearly the same results") {
    CHECK(fitted.info().precision == float32);
    CHECK(model.info().precision == float16);
    CHECK(model.info().parameters == fitted.info().parameters);
    CHECK(std::llabs(int64_t(whole.size() - file.size()) - 2 * model.info().parameters) < 8);
    const Values densities = model.score(table), weights = model.weigh(table);
    const Values exact = fitted.log_density(), exact_weights = fitted.weights();
    CHECK(densities != exact);
    for (int64_t i = 0; i < table.rows; ++i) {
        CHECK(densities[i] == doctest::Approx(exact[i]).epsilon(1e-3));
        CHECK(weights[i] == doctest::Approx(exact_weights[i]).epsilon(1e-3));
    }
}

TEST_CASE_FIXTURE(Halved, "a 16-bit file opens as it was saved, and widens without a change") {
    CHECK(Model::load(file).score(table) == model.score(table));
    CHECK(load_as(file, loading(float16)).save() == file);
    CHECK(load_as(whole, loading(float32)).save() == whole);
    Model widened = load_as(file, loading(float32));
    CHECK(widened.info().precision == float32);
    CHECK(widened.save().size() == whole.size());
    CHECK(widened.score(table) == model.score(table));
    CHECK(widened.score(table.matrix(), nullptr) == model.score(table.matrix(), nullptr));
    CHECK(load_as(widened.save(), loading(float16)).save() == file);
    const evenly_parallel threads = backwards(3);
    CHECK(model.score(table.matrix(), table.label_data(), &threads) == model.score(table));
}

TEST_CASE_FIXTURE(Halved, "on every instruction set, 16-bit weights score as equal floats do") {
    for (int32_t kernels = EVENLY_KERNELS_SCALAR; kernels <= EVENLY_KERNELS_NEON; ++kernels) {
        if (evenly::find_kernels(kernels) == nullptr) continue;
        CAPTURE(kernels);
        Model halved = load_as(file, loading(float16, kernels));
        CHECK(halved.score(table) == load_as(file, loading(float32, kernels)).score(table));
        CHECK(Fitted::calibrated(halved, table).log_density() == halved.score(table));
    }
}

TEST_CASE_FIXTURE(Halved, "bytes of any alignment convert") {
    File shifted(whole.size() + 1);
    std::copy(whole.begin(), whole.end(), shifted.begin() + 1);
    const evenly_load_options options = loading(float16);
    size_t size = 0;
    error(evenly_model_load_size(&shifted[1], whole.size(), &options, &size, &error));
    Model other;
    other.memory = Buffer(size);
    error(evenly_model_load(&shifted[1], whole.size(), &options, other.memory.data(), size,
                            &other.handle, &error));
    CHECK(other.save() == file);
}

TEST_CASE_FIXTURE(Halved, "the scalar kernels read a 16-bit file where it lies") {
    const evenly_load_options in_place = loading(float16, EVENLY_KERNELS_SCALAR, 1);
    Model scalar = load_as(file, in_place);
    CHECK(scalar.memory.size < file.size() / 2);
    CHECK(scalar.score(table) ==
          load_as(file, loading(float16, EVENLY_KERNELS_SCALAR)).score(table));
    CHECK(status_of(whole, in_place, error) == EVENLY_BAD_ARGUMENT);
    CHECK(error.says("in place"));
}

TEST_CASE_FIXTURE(Halved, "calibrating a 16-bit model keeps its weights") {
    Model again = Model::load(Fitted::calibrated(model, table).save());
    CHECK(again.info().precision == float16);
    CHECK(again.score(table) == model.score(table));
    CHECK(mean(again.weigh(table)) == doctest::Approx(1));
}

TEST_CASE_FIXTURE(Halved, "a weight that no half can hold is refused") {
    const float *weight = &parts_of(whole).density.parameters[5];
    CHECK(status_of(with(whole, whole, weight, -65504.0F), loading(float16), error) == EVENLY_OK);
    CHECK(status_of(with(whole, whole, weight, -7e4F), loading(float16), error) ==
          EVENLY_UNSUPPORTED);
    CHECK(error.says("-70000"));
    CHECK(status_of(with(whole, whole, weight, NAN), loading(float16), error) == EVENLY_BAD_FILE);
    CHECK(status_of(whole, loading(3), error) == EVENLY_BAD_ARGUMENT);
    CHECK(error.says("precision"));
}

TEST_CASE_FIXTURE(Halved, "a damaged 16-bit file is refused") {
    const evenly::Span<const evenly::Half> halves = parts_of(file).density.halves;
    for (const int32_t precision : {float16, float32})
        for (const evenly::Half bad : {0x7c00, 0xfc00, 0x7e01}) {
            CHECK(status_of(with(file, file, halves.end() - 1, bad), loading(precision), error) ==
                  EVENLY_BAD_FILE);
            CHECK(error.says("not finite"));
        }
    const int64_t *count = reinterpret_cast<const int64_t *>(halves.data) - 1;
    CHECK(status_of(with(file, file, count, halves.size - 1), loading(float16), error) ==
          EVENLY_BAD_FILE);

    File both = whole;
    both.insert(both.end(), find_tag(file, "FL16"), find_tag(file, "CALI"));
    CHECK(status_of(sealed(both), loading(float16), error) == EVENLY_BAD_FILE);
    CHECK(error.says("two precisions"));
}

TEST_CASE_FIXTURE(Halved, "a reader that does not know the 16-bit section refuses the file") {
    CHECK(status_of(with(file, file, &*find_tag(file, "FL16"), uint8_t{'?'}),
                    loading(EVENLY_PRECISION_SAVED), error) == EVENLY_NEWER_VERSION);
    CHECK(error.says("upgrade"));
}

TEST_CASE("models of format 1 convert, and one without a flow stays as it is") {
    for (const std::string name : {"labels", "mixture", "pca", "repeats", "table", "umap"}) {
        CAPTURE(name);
        const File file = read_bytes(EVENLY_TESTS_DIR "/abi/models/v1-" + name + ".evenly");
        Model old = Model::load(file);
        Model halved = load_as(file, loading(float16));
        const bool is_flow = old.info().density == EVENLY_DENSITY_FLOW;
        CHECK(halved.info().precision == (is_flow ? float16 : float32));
        CHECK((halved.save() == file) == !is_flow);
        const Table table = normal_table(20, old.info().columns);
        const Values expected = old.score(table), found = Model::load(halved.save()).score(table);
        for (int64_t i = 0; i < table.rows; ++i)
            CHECK(found[i] == doctest::Approx(expected[i]).epsilon(5e-3));
    }
}
