#include "files/stack.hpp"

#include "blame.hpp"
#include "parquet/parquet.hpp"

namespace evenly::cli {
namespace {

// These columns as one matrix. Frees each block once it is copied.
template <class T>
Matrix stack_floats(std::vector<Cells> &blocks, const std::vector<size_t> &chosen) {
    int64_t rows = 0;
    for (const Cells &block : blocks) rows += block.rows;
    std::vector<T> values;
    values.reserve(rows * chosen.size());
    for (Cells &block : blocks) {
        std::vector<Matrix> columns;
        columns.reserve(chosen.size());
        for (const size_t column : chosen)
            columns.push_back(as_floats(block.columns[column]).value_or(Matrix()));
        for (int64_t row = 0; row < block.rows; ++row)
            for (const Matrix &column : columns)
                values.push_back(static_cast<T>(column.at(row, 0)));
        block = {};
    }
    return Matrix::own(std::move(values), rows, chosen.size());
}

Column stack_others(const std::vector<Cells> &blocks, size_t column) {
    std::vector<Column> parts;
    parts.reserve(blocks.size());
    for (const Cells &block : blocks) parts.push_back(block.columns[column]);
    if (std::optional<Column> chunked = join_arrow_columns(parts)) return *chunked;
    TextColumn text;
    for (size_t i = 0; i < parts.size(); ++i) spell_cells(parts[i], blocks[i].rows, 0, text);
    return std::move(text).into_column();
}

} // namespace

std::vector<Column> stack(std::vector<Cells> blocks) {
    if (blocks.empty()) return {};
    std::vector<Column> columns = blocks[0].columns;
    if (blocks.size() == 1) return columns;
    std::vector<size_t> floats;
    bool all_single = true;
    for (size_t column = 0; column < columns.size(); ++column) {
        const auto is_float = [column](const Cells &block) {
            return as_floats(block.columns[column]).has_value();
        };
        const auto is_single = [column](const Cells &block) {
            return block.columns[column].source().type == EVENLY_SOURCE_FLOAT32;
        };
        const bool has_floats = std::all_of(blocks.begin(), blocks.end(), is_float);
        columns[column] = has_floats ? constant_column(0) : stack_others(blocks, column);
        if (!has_floats) continue;
        floats.push_back(column);
        all_single = all_single && std::all_of(blocks.begin(), blocks.end(), is_single);
    }
    const std::vector<Column> stacked = columns_of(
        all_single ? stack_floats<float>(blocks, floats) : stack_floats<double>(blocks, floats));
    for (size_t i = 0; i < floats.size(); ++i) columns[floats[i]] = stacked[i];
    return columns;
}

Cells join_cells(std::vector<Cells> blocks, const std::string &file) {
    Cells all;
    all.text.file = file;
    for (Cells &block : blocks) {
        all.text.append(block.text);
        all.origins.append(block.origins, all.rows);
        all.rows += block.rows;
        block.text = {};
    }
    all.columns = about(file, [&] { return stack(std::move(blocks)); });
    return all;
}

} // namespace evenly::cli
