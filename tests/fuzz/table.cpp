// The library's table, on text and on Arrow arrays made from the input. Each buffer has the size
// that its array claims, as the interface demands; all else is the fuzzer's to choose. Whatever is
// taken is then read, spelled, and chosen from.
#include <cmath>
#include <cstdlib>
#include <list>
#include <string>
#include <vector>

#include "evenly/evenly.h"
#include "table/arrow.hpp"

namespace {

using evenly::ArrowArray;
using evenly::ArrowSchema;
using Layout = evenly::ArrowType::Layout;

void require(bool holds) {
    if (!holds) std::abort();
}

class Maker {
  public:
    Maker(const uint8_t *data, size_t size) : data_(data), left_(size) {}

    int64_t below(int64_t count) {
        if (left_ == 0) return 0;
        --left_;
        return *data_++ % count;
    }

    const char *text() {
        std::string &made = texts_.emplace_back();
        for (int64_t c = below(256); c != '\n' && c != 0; c = below(256))
            made += static_cast<char>(c);
        return made.c_str();
    }

    // Its length is mostly `length`.
    std::pair<ArrowSchema *, ArrowArray *> column(int64_t length, int depth) {
        static const char *const formats[] = {
            "+s", "g",  "f",    "e",   "c",   "L",    "i",     "b",          "u",   "U",   "vu",
            "n",  "+l", "+w:2", "w:3", "tdD", "tsn:", "d:9,3", "d:9,-2,256", "ttm", "tDs", nullptr};
        const char *format = formats[below(std::size(formats))];
        if (format == nullptr) format = text();
        const evenly::ArrowType type = evenly::ArrowType::parse(format);
        if (type.size > 64) return {nullptr, nullptr};
        if (below(16) == 15) length = below(8);
        Node &node = nodes_.emplace_back();
        const int64_t offset = below(3), end = offset + length;
        node.buffers = {below(3) == 2 ? bytes((end + 7) / 8) : nullptr};
        add_values(type, end, node.buffers);
        const int64_t children = depth > 2                       ? 0
                                 : type.layout == Layout::record ? below(4)
                                                                 : type.is_list();
        for (int64_t i = 0; i < children; ++i) {
            const auto [schema, array] = column(type.is_list() ? 2 * end : end, depth + 1);
            node.schemas.push_back(schema);
            node.arrays.push_back(array);
        }
        const auto [words, values] = depth < 3 && below(6) == 5
                                         ? column(3, depth + 1)
                                         : std::pair<ArrowSchema *, ArrowArray *>();
        node.schema = {
            format, text(), nullptr, 0, children, node.schemas.data(), words, [](ArrowSchema *) {},
            nullptr};
        node.array = {length,
                      below(3) - 1,
                      offset,
                      static_cast<int64_t>(node.buffers.size()),
                      children,
                      node.buffers.data(),
                      node.arrays.data(),
                      values,
                      [](ArrowArray *) {},
                      nullptr};
        return {&node.schema, &node.array};
    }

  private:
    struct Node {
        ArrowSchema schema;
        ArrowArray array;
        std::vector<const void *> buffers;
        std::vector<ArrowSchema *> schemas;
        std::vector<ArrowArray *> arrays;
    };

    uint8_t *bytes(int64_t count) {
        std::vector<uint8_t> &made = buffers_.emplace_back(count);
        for (uint8_t &byte : made) byte = static_cast<uint8_t>(below(256));
        return made.data();
    }

    // Offsets are small, or they would hardly ever be right. The last is the size of the text.
    void add_values(const evenly::ArrowType &type, int64_t count,
                    std::vector<const void *> &buffers) {
        if (type.layout == Layout::record || type.layout == Layout::fixed_list) return;
        if (type.layout != Layout::text && type.layout != Layout::list) {
            buffers.push_back(
                bytes(type.layout == Layout::bits ? (count + 7) / 8 : count * type.size));
            if (type.layout != Layout::text_view) return;
            static const int64_t size = 20;
            buffers.insert(buffers.end(), {bytes(size), &size});
            return;
        }
        std::vector<uint8_t> &offsets = buffers_.emplace_back((count + 1) * type.size);
        int64_t next = 0;
        for (int64_t i = 0; i <= count; ++i)
            std::memcpy(&offsets[i * type.size], &(next += below(13) - 1), type.size);
        buffers.push_back(offsets.data());
        if (type.layout == Layout::text) buffers.push_back(bytes(std::max<int64_t>(next, 0)));
    }

    const uint8_t *data_;
    size_t left_;
    std::list<std::string> texts_;
    std::list<std::vector<uint8_t>> buffers_;
    std::list<Node> nodes_;
};

void choose(const evenly_table *table, const evenly_matrix &rows, Maker &maker) {
    const evenly_quota quota = {"0", maker.below(3), maker.below(4)};
    evenly_selection_data data{};
    data.struct_size = sizeof data;
    data.rows = &rows;
    data.table = table;
    data.quotas = &quota;
    data.quota_count = maker.below(2);
    data.group_column = maker.below(4) == 3 ? "1" : nullptr;
    evenly_selection_options options{};
    evenly_selection_options_init(sizeof options, &options, nullptr);
    options.needs = maker.below(2) == 1 ? EVENLY_NEED_RARITY : 0;
    const int64_t keep = maker.below(rows.rows + 1);
    size_t size = 0;
    if (evenly_selection_size(&data, keep, &options, nullptr, nullptr, &size, nullptr) != 0) return;
    std::vector<uint8_t> memory(size);
    evenly_selection *job = nullptr;
    evenly_status status = evenly_selection_init(&data, keep, &options, nullptr, nullptr,
                                                 memory.data(), size, &job, nullptr);
    for (evenly_progress progress{sizeof progress, 0, 0, 0, 0, 0, 0};
         status == 0 && progress.done == 0;)
        status = evenly_selection_step(job, nullptr, &progress, nullptr);
    require(status == EVENLY_OK || data.quota_count > 0 || data.group_column != nullptr);
}

void use(const evenly_table *table, Maker &maker) {
    evenly_table_info info{};
    info.struct_size = sizeof info;
    require(evenly_table_describe(table, &info, nullptr) == EVENLY_OK);
    std::vector<double> values(info.rows.rows * info.rows.columns);
    require(evenly_table_read(table, 0, info.rows.rows, values.data(), nullptr) == EVENLY_OK);
    for (const double value : values) require(!std::isinf(value));
    for (int32_t column = 0; column < info.columns; ++column) {
        evenly_table_column about{};
        about.struct_size = sizeof about;
        require(evenly_table_describe_column(table, column, &about, nullptr) == EVENLY_OK);
        char text[32];
        int64_t length = 0;
        for (int64_t row = 0; row < info.rows.rows; ++row)
            evenly_table_cell(table, row, column, text, sizeof text, &length, nullptr);
    }
    choose(table, info.rows, maker);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Maker maker(data, size);
    const int64_t rows = maker.below(24);
    std::vector<const char *> cells(rows);
    for (const char *&cell : cells) cell = maker.text();
    std::vector<evenly_source> sources = {evenly_source_text("text", cells.data(), rows)};
    for (const char *name : {"first", "second"}) {
        if (maker.below(2) == 0) continue;
        const auto [schema, array] = maker.column(rows, 0);
        if (array != nullptr)
            sources.push_back({name, EVENLY_SOURCE_ARROW, 0, array, 1, 0, nullptr, 0, schema});
    }
    for (evenly_source &source : sources) source.kind = static_cast<int32_t>(maker.below(6));
    const char *marker = maker.text();
    evenly_table_options options{};
    options.struct_size = sizeof options;
    options.missing_values = &marker;
    options.missing_count = maker.below(2);

    const auto count = static_cast<int64_t>(sources.size());
    evenly_error error{};
    size_t bytes = 0;
    evenly_status status = evenly_table_size(sources.data(), count, &options, &bytes, &error);
    std::vector<uint8_t> memory(bytes);
    evenly_table *table = nullptr;
    if (status == EVENLY_OK)
        status = evenly_table_init(sources.data(), count, &options, memory.data(), bytes, &table,
                                   &error);
    for (evenly_progress progress{sizeof progress, 0, 0, 0, 0, 0, 0};
         status == 0 && progress.done == 0;)
        status = evenly_table_step(table, &progress, &error);
    if (status == EVENLY_OK)
        use(table, maker);
    else
        require(error.status == status && error.message[0] != '\0');
    return 0;
}
