#include "boundary.hpp"

#include <cstdlib>

namespace evenly {
namespace {

bool reachable(int64_t count, int64_t stride) {
    return stride != INT64_MIN && times(count, std::llabs(stride)) <= PTRDIFF_MAX / 2;
}

Status check_table(const evenly_matrix &matrix, const char *name, Error *error) {
    const RowSource *table = nullptr;
    EVENLY_TRY(open_handle(matrix.data, table, name, error));
    if (matrix.columns == table->schema.traits.size && matrix.columns > 0 && matrix.rows >= 0 &&
        matrix.row_stride >= 0 && matrix.row_stride <= table->rows - matrix.rows)
        return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT,
                "%s does not have its table's shape; take it from evenly_table_describe", name);
}

} // namespace

Status check_shape(const evenly_matrix *matrix, const char *name, Error *error) {
    if (matrix == nullptr) return fail(error, EVENLY_BAD_ARGUMENT, "%s is NULL", name);
    if (matrix->type == EVENLY_TABLE) return check_table(*matrix, name, error);
    if (matrix->type < EVENLY_FLOAT32 || matrix->type > EVENLY_INT32)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "%s has type %lld; use EVENLY_FLOAT32, _FLOAT64, _INT16 or _INT32", name,
                    lld(matrix->type));
    EVENLY_TRY(check_count(matrix->rows, 0, EVENLY_MAX_ROWS, "the number of rows", error));
    EVENLY_TRY(check_count(matrix->columns, 1, EVENLY_MAX_COLUMNS, "the number of columns", error));
    if (!reachable(matrix->rows, matrix->row_stride) ||
        !reachable(matrix->columns, matrix->column_stride))
        return fail(error, EVENLY_TOO_LARGE, "the strides of %s reach past the address space",
                    name);
    return EVENLY_OK;
}

Status check_matrix(const evenly_matrix *matrix, const char *name, Error *error) {
    EVENLY_TRY(check_shape(matrix, name, error));
    if (matrix->data == nullptr && matrix->rows > 0)
        return fail(error, EVENLY_BAD_ARGUMENT, "the data of %s is NULL", name);
    return EVENLY_OK;
}

Status check_parallel(const evenly_parallel *parallel, Error *error) {
    if (parallel == nullptr) return EVENLY_OK;
    EVENLY_REQUIRE(parallel->run);
    return check_count(parallel->threads, 1, EVENLY_MAX_THREADS, "parallel->threads", error);
}

Status check_preset(int32_t preset, Error *error) {
    if (preset == EVENLY_PRESET_DEFAULT || preset == EVENLY_PRESET_PAPER) return EVENLY_OK;
    return fail(error, EVENLY_BAD_ARGUMENT,
                "preset is %lld; use EVENLY_PRESET_DEFAULT or EVENLY_PRESET_PAPER", lld(preset));
}

Status check_struct_size(size_t given, size_t known, const char *name, Error *error) {
    if (given < sizeof(uint32_t) || given % sizeof(uint32_t) != 0)
        return fail(error, EVENLY_BAD_ARGUMENT,
                    "the struct_size of %s is %lld; set it to the struct's sizeof", name,
                    lld(given));
    if (given > known)
        return fail(error, EVENLY_NEWER_VERSION,
                    "the struct_size of %s is %lld and this library knows %lld bytes; it was not "
                    "set, or the program needs a later evenly",
                    name, lld(given), lld(known));
    return EVENLY_OK;
}

} // namespace evenly
