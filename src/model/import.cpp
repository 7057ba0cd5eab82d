#include "model/import.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/dense.hpp"
#include "model/model.hpp"

namespace evenly {
namespace {

// A unit's degree is read off its weights: the most that any input it really uses can see.
class Importer {
  public:
    explicit Importer(const FlowArrays &arrays) : arrays_(arrays) {}

    Status check(Error *error) {
        FlowShape &shape = parts_.density.flow.shape;
        EVENLY_TRY(check_count(arrays_.depth, 1, EVENLY_MAX_DEPTH, "depth", error));
        EVENLY_TRY(check_count(arrays_.layers, 1, EVENLY_MAX_LAYERS, "layers", error));
        shape = {arrays_.columns, arrays_.classes, arrays_.layers,
                 static_cast<int32_t>(arrays_.depth)};
        std::copy_n(arrays_.widths, shape.depth, shape.widths.begin());
        EVENLY_TRY(shape.check(error));
        for (int32_t map = 0; map < shape.maps(); ++map)
            dense_start_[map + 1] =
                dense_start_[map] + (dense_inputs(map) + 1) * shape.outputs(map);
        if (const int64_t count = dense_start_[shape.maps()] * shape.layers;
            count != arrays_.parameter_count)
            return fail(error, EVENLY_BAD_ARGUMENT,
                        "parameter_count is %lld, but a flow of this shape has %lld",
                        lld(arrays_.parameter_count), lld(count));
        EVENLY_TRY(Names::check(arrays_.column_names, shape.dimensions, "column", error));
        return Names::check(arrays_.class_names, shape.classes, "class", error);
    }

    void operator()(Arena &arena) {
        const FlowShape &shape = parts_.density.flow.shape;
        const Kernels &kernels = *find_kernels(EVENLY_KERNELS_AUTO);
        parts_.columns = parts_.density.dimensions = shape.dimensions;
        parts_.density.classes = shape.classes;
        parts_.density.is_flow = true;
        parts_.scaling = EVENLY_SCALE_ZSCORE;
        parts_.column_names = Names::layout(arena, arrays_.column_names, shape.dimensions);
        parts_.class_names = Names::layout(arena, arrays_.class_names, shape.classes);
        parts_.column_use = filled<uint8_t>(arena, EVENLY_COLUMN_USED);
        parts_.column_steps = parts_.axes.center = filled(arena, 0.0);
        parts_.axes.factor = filled(arena, 1.0);
        parts_.axes.knee = filled(arena, no_knee);
        parts_.density.flow.order = {arrays_.order, int64_t{shape.layers} * shape.dimensions};
        parts_.density.flow.degrees = degrees_ = arena.take<int32_t>(shape.layers * shape.units());
        parts_.density.parameters = parameters_ = arena.take<float>(most_parameters(shape, {}));
        sorted_ = arena.take<int32_t>(shape.dimensions + shape.units());
        unsorted_degrees_ = arena.take<int32_t>(shape.widest());
        file_ = arena.take<uint8_t>(file_size(parts_), 8);
        model_ = Model::layout(arena, parts_.density, kernels,
                               most_parameters(shape, packing_of(kernels)));
    }

    Status build(const Model *&model, Error *error) {
        for (int64_t i = 0; i < arrays_.parameter_count; ++i)
            if (!std::isfinite(arrays_.parameters[i]))
                return fail(error, EVENLY_BAD_DATA, "parameter %lld is not finite", lld(i));
        if (!parts_.density.flow.orders_valid(sorted(0)))
            return fail(error, EVENLY_BAD_ARGUMENT,
                        "each layer's order must name every column once");
        for (int32_t layer = 0; layer < arrays_.layers; ++layer) {
            sort_units(layer);
            EVENLY_TRY(check_outputs(layer, error));
            copy_weights(layer);
        }
        parts_.density.parameters = parameters_.first(written_);
        const Span<uint8_t> written = write_body(parts_, file_);
        seal(model_kind, written);
        EVENLY_TRY(model_->open(written, error));
        model = model_;
        return EVENLY_OK;
    }

  private:
    const FlowShape &shape() const { return parts_.density.flow.shape; }

    template <class T> Span<const T> filled(Arena &arena, T value) const {
        const Span<T> values = arena.take<T>(shape().dimensions);
        if (arena.placing()) std::fill(values.begin(), values.end(), value);
        return values;
    }

    int64_t dense_inputs(int32_t map) const {
        return shape().inputs(map) + (map == 0 ? shape().classes : 0);
    }
    // The biases follow the last row.
    Dense<const float> dense(int32_t layer, int32_t map) const {
        const int64_t start = layer * dense_start_[shape().maps()] + dense_start_[map];
        return {{arrays_.parameters + start, 0}, shape().outputs(map), dense_inputs(map)};
    }
    // The caller's number for each input of a map, in our order.
    Span<int32_t> sorted(int32_t map) const {
        return sorted_.slice(map == 0 ? 0 : shape().dimensions + shape().units_before(map - 1),
                             shape().inputs(map));
    }
    int32_t source_of(int32_t map, int32_t output) const {
        return map < shape().depth ? sorted(map + 1)[output]
                                   : 2 * sorted(0)[output / 2] + output % 2;
    }
    // The positions that a unit, by the caller's number, depends on.
    int32_t degree_of(int32_t layer, int32_t map, int32_t unit) const {
        int32_t reach = shape().inputs(map);
        while (reach > 0 && dense(layer, map)[unit][sorted(map)[reach - 1]] == 0) --reach;
        return map == 0 || reach == 0 ? reach
                                      : parts_.density.flow.degree(layer, map - 1, reach - 1);
    }

    void sort_units(int32_t layer) {
        const Span<const int32_t> order = parts_.density.flow.order.row(layer, shape().dimensions);
        std::copy(order.begin(), order.end(), sorted(0).data);
        for (int32_t level = 0; level < shape().depth; ++level) {
            const Span<int32_t> units = sorted(level + 1);
            std::iota(units.begin(), units.end(), 0);
            for (const int32_t unit : units)
                unsorted_degrees_[unit] = degree_of(layer, level, unit);
            std::sort(units.begin(), units.end(), [this](int32_t a, int32_t b) {
                return std::pair(unsorted_degrees_[a], a) < std::pair(unsorted_degrees_[b], b);
            });
            int64_t place = layer * shape().units() + shape().units_before(level);
            for (const int32_t unit : units) degrees_[place++] = unsorted_degrees_[unit];
        }
    }

    Status check_outputs(int32_t layer, Error *error) const {
        for (int32_t output = 0; output < 2 * shape().dimensions; ++output) {
            const int32_t degree =
                degree_of(layer, shape().depth, source_of(shape().depth, output));
            if (degree > output / 2)
                return fail(error, EVENLY_UNSUPPORTED,
                            "layer %lld is not autoregressive in its order: column %lld depends on "
                            "column %lld; multiply the weights by their masks",
                            lld(layer), lld(sorted(0)[output / 2]), lld(sorted(0)[degree - 1]));
        }
        return EVENLY_OK;
    }

    void copy_weights(int32_t layer) {
        for (int32_t label = 0; label < shape().classes; ++label)
            for (const int32_t unit : sorted(1))
                parameters_[written_++] = dense(layer, 0)[unit][shape().dimensions + label];
        for (int32_t map = 0; map < shape().maps(); ++map) {
            const Dense<const float> weights = dense(layer, map);
            parts_.density.flow.for_each_reach(layer, map, [&](int32_t output, int32_t reach) {
                const int32_t unit = source_of(map, output);
                parameters_[written_++] = weights.values.end()[unit];
                for (const int32_t input : sorted(map).first(reach))
                    parameters_[written_++] = weights[unit][input];
            });
        }
    }

    const FlowArrays &arrays_;
    std::array<int64_t, EVENLY_MAX_DEPTH + 2> dense_start_{}; // of each map within a layer
    ModelParts parts_;
    Span<int32_t> degrees_, sorted_, unsorted_degrees_;
    Span<float> parameters_;
    int64_t written_ = 0;
    Span<uint8_t> file_;
    Model *model_ = nullptr;
};

} // namespace

Status import_size(const FlowArrays &arrays, size_t &size, Error *error) {
    Importer importer(arrays);
    EVENLY_TRY(importer.check(error));
    return measure(importer, size, error);
}

Status import_flow(const FlowArrays &arrays, Memory memory, const Model *&model, Error *error) {
    Importer importer(arrays);
    EVENLY_TRY(importer.check(error));
    EVENLY_TRY(place(importer, memory.data, memory.size, "the model's memory", error));
    return importer.build(model, error);
}

} // namespace evenly
