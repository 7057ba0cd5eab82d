// A model in memory: its parts, and its density made ready for one instruction set.
#pragma once

#include "model/api.hpp"
#include "model/parts.hpp"

namespace evenly {

struct Model {
    static constexpr uint64_t valid_tag = 0x65766e6d6f64656cU;

    // `packed_count` is the flow's packed size, or a bound on it. Null when counting.
    static Model *layout(Arena &arena, const DensityParts &density, const Kernels &kernels,
                         int64_t packed_count);
    // Takes checked parts of that shape, which stay borrowed.
    [[nodiscard]] Status open(const ModelParts &from, Error *error);
    // Checks and takes an 8-aligned file with a right checksum, which stays borrowed.
    [[nodiscard]] Status open(Bytes from, Error *error);

    bool calibrated() const { return parts.calibration_rows > 0; }
    bool knows(int32_t label) const {
        return label >= 0 && label < parts.classes() && parts.class_share(label) > 0;
    }
    // Points of the flow say nothing of levels, so this fails for a model that has some.
    [[nodiscard]] Status require_only_numbers(Error *error) const;
    // Checks the width and kinds of a matrix of rows or, with `of_coordinates`, of coordinates.
    [[nodiscard]] Status check_width(const MatrixView &matrix, bool of_coordinates,
                                     Error *error) const;
    [[nodiscard]] Status check_labels(Labels labels, Error *error) const;
    // Fails if the model has classes and these `rows` have no labels.
    [[nodiscard]] Status require_labels(Labels labels, int64_t rows, Error *error) const;

    uint64_t tag = 0;
    Bytes file;
    ModelParts parts;
    Calibration calibration;
    Density density;
    double log_jacobian = 0;  // the axes' constant part
    int64_t worker_bytes = 0; // of scratch
};

// The scratch of one thread, for a model with these parts or with fewer dimensions.
int64_t worker_scratch_size(const ModelParts &parts, const Kernels &kernels);
int64_t point_scratch_size(const DensityParts &density);
int64_t scratch_size(int64_t worker_bytes, const DensityParts &density, int64_t threads);

} // namespace evenly
