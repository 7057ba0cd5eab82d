// The model loader, as the bytes come and behind a repaired checksum. Whatever loads is then used.
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "evenly/evenly.h"
#include "model/parts.hpp"

namespace {

constexpr size_t most_memory = size_t{1} << 27;

void require(bool holds) {
    if (!holds) std::abort();
}

void read_names(const evenly_model *model, const evenly_model_info &info) {
    for (int32_t i = 0; i < info.columns; ++i) {
        evenly_column_info column{sizeof column, 0, 0, nullptr, 0, 0};
        require(evenly_model_describe_column(model, i, &column, nullptr) == EVENLY_OK);
        require(column.name == nullptr || std::strlen(column.name) < most_memory);
    }
    for (int32_t i = 0; i < info.classes; ++i) {
        evenly_class_info label{sizeof label, 0, 0, nullptr};
        require(evenly_model_describe_class(model, i, &label, nullptr) == EVENLY_OK);
        require(label.name == nullptr || std::strlen(label.name) < most_memory);
    }
}

void use(const evenly_model *model) {
    evenly_model_info info{};
    info.struct_size = sizeof info;
    size_t size = 0;
    require(evenly_model_describe(model, &info, nullptr) == EVENLY_OK);
    require(evenly_model_scratch_size(model, 1, &size, nullptr) == EVENLY_OK);
    read_names(model, info);
    if (size > most_memory) return;
    std::vector<uint8_t> scratch(size);
    constexpr int64_t count = 5;
    std::vector<double> values(count * info.columns);
    for (size_t i = 0; i < values.size(); ++i) values[i] = i == 1 ? -1e300 : 0.25 * double(i % 7);
    if (info.takes_gaps != 0) values[0] = values.back() = NAN;
    const evenly_matrix rows = evenly_matrix_f64(values.data(), count, info.columns);
    const std::vector<int32_t> last(count, info.classes - 1);
    const int32_t *labels = info.classes > 0 ? last.data() : nullptr;
    std::vector<double> out(count);
    require(evenly_model_score(model, &rows, nullptr, nullptr, scratch.data(), size, out.data(),
                               nullptr) == EVENLY_OK);
    for (const double density : out) require(std::isfinite(density));
    if (evenly_model_weigh(model, &rows, labels, nullptr, scratch.data(), size, out.data(), nullptr,
                           nullptr) == EVENLY_OK)
        for (const double weight : out) require(std::isfinite(weight) && weight >= 0);
    std::vector<double> drawn(count * info.dimensions + 1);
    std::vector<double> gradient(drawn.size());
    const evenly_matrix points = evenly_matrix_f64(values.data(), 1, info.dimensions);
    evenly_model_sample(model, labels, 1, 0, scratch.data(), size, drawn.data(), nullptr);
    evenly_model_forward(model, &points, labels, scratch.data(), size, drawn.data(), out.data(),
                         gradient.data(), nullptr);
}

void load(const std::vector<uint8_t> &bytes, int32_t kernels, int64_t in_place,
          int32_t precision = EVENLY_PRECISION_SAVED) {
    const evenly_load_options options{sizeof options, kernels, in_place, precision, 0};
    evenly_error error{};
    size_t size = 0;
    evenly_status status =
        evenly_model_load_size(bytes.data(), bytes.size(), &options, &size, &error);
    if (status == EVENLY_OK) {
        require(size <= 64 * bytes.size() + 65536); // a small file cannot ask for much
        std::vector<uint8_t> memory(size);
        const evenly_model *model = nullptr;
        status = evenly_model_load(bytes.data(), bytes.size(), &options, memory.data(), size,
                                   &model, &error);
        if (status == EVENLY_OK) return use(model);
    }
    require(error.status == status && error.message[0] != '\0');
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    std::vector<uint8_t> bytes(data, data + size);
    load(bytes, EVENLY_KERNELS_AUTO, 0);
    if (size < evenly::file_header_size) return 0;
    evenly::seal(evenly::model_kind, {bytes.data(), static_cast<int64_t>(size)});
    load(bytes, EVENLY_KERNELS_AUTO, 0);
    load(bytes, EVENLY_KERNELS_SCALAR, 1);
    load(bytes, EVENLY_KERNELS_AUTO, 0, EVENLY_PRECISION_FLOAT16);
    load(bytes, EVENLY_KERNELS_SCALAR, 0, EVENLY_PRECISION_FLOAT32);
    return 0;
}
