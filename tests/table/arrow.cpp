// Arrow's arrays, made by hand: whole, and with one thing wrong.
#include "table/arrow.hpp"

#include <list>

#include "support/typed.hpp"

using namespace testing;
using evenly::ArrowArray;
using evenly::ArrowSchema;

namespace {

// An array with its schema. Each buffer has exactly its size, so that a sanitizer sees an overrun.
struct Column {
    ArrowSchema schema{};
    ArrowArray array{};
    std::list<std::vector<uint8_t>> bytes;
    std::vector<const void *> buffers = {nullptr};
    std::vector<ArrowSchema *> child_schemas;
    std::vector<ArrowArray *> children;

    Column(const char *format, const char *name, int64_t length) {
        schema = {format, name, nullptr, 0, 0, nullptr, nullptr, [](ArrowSchema *) {}, nullptr};
        array = {length, 0, 0, 1, 0, buffers.data(), nullptr, nullptr, [](ArrowArray *) {},
                 nullptr};
    }
    template <class T>
    Column(const char *format, const char *name, const std::vector<T> &values)
        : Column(format, name, static_cast<int64_t>(values.size())) {
        add(values);
    }
    Column(const Column &) = delete;
    Column &operator=(const Column &) = delete;
    ~Column() = default;

    template <class T> void add(const std::vector<T> &values) {
        const auto *first = reinterpret_cast<const uint8_t *>(values.data());
        buffers.push_back(bytes.emplace_back(first, first + values.size() * sizeof(T)).data());
        array.buffers = buffers.data();
        ++array.n_buffers;
    }
    void add(const std::string &text) { add(std::vector<char>(text.begin(), text.end())); }
    void set_valid(uint8_t bits) {
        buffers[0] = bytes.emplace_back(1, bits).data();
        array.null_count = -1;
    }
    void adopt(Column &child) {
        child_schemas.push_back(&child.schema);
        children.push_back(&child.array);
        schema.children = child_schemas.data();
        array.children = children.data();
        array.n_children = ++schema.n_children;
    }
    void look_up_in(Column &values) {
        schema.dictionary = &values.schema;
        array.dictionary = &values.array;
    }
    evenly_source source() const {
        return {nullptr, EVENLY_SOURCE_ARROW, 0, &array, 1, sizeof array, nullptr, 0, &schema};
    }
};

struct Colours : Column {
    explicit Colours(const Classes &offsets = {0, 3, 7, 10}) : Column("u", "colour", 3) {
        add(offsets);
        add(std::string("redbluered"));
    }
};

template <class T> double first_value(const char *format, const std::vector<T> &values) {
    Column column(format, "x", values);
    column.array.length = 1;
    return Typed({column.source()}).read()(0, 0);
}

bool refused(const Column &column, const char *words) {
    Typed table;
    return table.build({column.source()}) == EVENLY_BAD_DATA && table.ok.says(words);
}

} // namespace

TEST_CASE("Arrow's numbers and times are read in each of their types") {
    CHECK(first_value<int8_t>("c", {-3}) == -3);
    CHECK(first_value<uint8_t>("C", {253}) == 253);
    CHECK(first_value<int16_t>("s", {-300}) == -300);
    CHECK(first_value<uint32_t>("I", {4000000000}) == 4e9);
    CHECK(first_value<uint64_t>("L", {uint64_t{3} << 62}) == 0x3p62);
    CHECK(first_value<uint16_t>("e", {0xc100}) == -2.5);
    CHECK(first_value<uint8_t>("b", {1}) == 1);
    CHECK(first_value<int64_t>("d:10,2", {-1234, -1}) == -12.34);
    CHECK(first_value<uint64_t>("d:38,18", {11177658735680585728U, 6692}) == 123456.789);
    CHECK(first_value<int32_t>("d:5,1,32", {15}) == 1.5);
    CHECK(first_value<int32_t>("tdD", {2}) == 2 * 86400);
    CHECK(first_value<int64_t>("tsn:UTC", {1357034400250000000}) == 1357034400.25);
    CHECK(first_value<int32_t>("ttm", {1500}) == 1.5);
    CHECK(first_value<int64_t>("tDu", {-2500000}) == -2.5);
}

TEST_CASE("a record's chunks, offsets and nulls add up") {
    Column x("g", "x", Values{9, 0.5, 1.5, 2.5});
    x.array.offset = 1;
    x.array.length = 3;
    x.set_valid(0b1011);
    Colours colours;
    Column codes("c", "shade", std::vector<int8_t>{1, 99, 0});
    codes.set_valid(0b101);
    codes.look_up_in(colours);
    Column record("+s", "", 3);
    record.adopt(x);
    record.adopt(codes);
    ArrowArray chunks[] = {record.array, record.array, record.array};
    chunks[1].length = 0;
    chunks[2].offset = 1;
    chunks[2].length = 2;
    evenly_source whole = record.source();
    whole.values = chunks;
    whole.count = 3;

    Typed table({whole});
    std::string cells;
    for (int64_t row = 0; row < 5; ++row) cells += table.cell(row, 0) + table.cell(row, 1) + " ";
    CHECK(cells == "0.5blue (none)(none) 2.5red (none)(none) 2.5red ");
    CHECK(table.column(1).levels == 3);
    CHECK(std::string(table.info().names[1]) == "shade");
}

TEST_CASE("text views are read in line and from their buffers") {
    Classes views = {2, 0, 0, 0, 14, 0, 0, 1};
    std::memcpy(&views[1], "hi", 2);
    const auto check = [&](auto expect) {
        Column column("vu", "word", 2);
        column.add(views);
        column.add(std::string(".a longer level"));
        column.add(std::vector<int64_t>{15});
        expect(column);
    };
    check([](const Column &column) {
        Typed table({column.source()});
        CHECK(table.cell(0, 0) == "hi");
        CHECK(table.cell(1, 0) == "a longer level");
    });
    views[7] = 2;
    check(
        [](const Column &column) { CHECK(refused(column, "row 1, column 'word' is malformed")); });
}

TEST_CASE("lists of one length are columns, and lie where they are") {
    Column values("f", "item", std::vector<float>{1, 2, 3, 4, 5, 6.5});
    Column fixed("+w:3", "embedding", 2);
    fixed.adopt(values);
    Typed table({fixed.source()});
    CHECK(table.info().rows.data == values.buffers[1]);
    CHECK(table.info().rows.type == EVENLY_FLOAT32);
    CHECK(std::string(table.info().names[2]) == "embedding[2]");
    CHECK(table.read()(1, 2) == 6.5);
    fixed.set_valid(0b10);
    CHECK(Typed({fixed.source()}).column(1).gaps == 1);

    const Values other = {0.5, 1.5};
    for (const int32_t middle : {3, 2}) {
        Column list("+l", "list", 2);
        list.add(Classes{0, middle, 6});
        list.adopt(values);
        Typed both({list.source(), source("x", other)});
        CHECK(both.info().rows.columns == (middle == 3 ? 4 : 1));
        CHECK(both.column(0).note == (middle == 3 ? EVENLY_NOTE_NONE : EVENLY_NOTE_UNREADABLE));
    }
}

TEST_CASE("malformed Arrow data is refused with its cause") {
    CHECK(refused(Colours({0, 7, 3, 10}), "row 1, column 'colour' is malformed"));
    CHECK(refused(Colours({0, 30, 31, 10}), "row 0, column 'colour' is malformed"));
    CHECK(refused(Column("tdD", "day", Classes{0, INT32_MAX}),
                  "row 1, column 'day': 'inf' is infinite"));
    Colours colours;
    Column codes("i", "shade", Classes{0, 3});
    codes.look_up_in(colours);
    CHECK(refused(codes, "row 1, column 'shade' is malformed"));
    codes.array.dictionary = nullptr;
    CHECK(refused(codes, "an array is missing"));

    Column x("g", "x", Values{0.5, 1.5});
    Column record("+s", "", 3);
    record.adopt(x);
    CHECK(refused(record, "column 'x' is malformed: a column is shorter than its record"));
    Column list("+w:2", "pair", 2);
    list.adopt(x);
    CHECK(refused(list, "fewer values than its rows need"));
    x.array.null_count = 1;
    CHECK(refused(x, "lacks the buffers"));
    x.array.offset = -1;
    CHECK(refused(x, "out of range"));
    x.array.release = nullptr;
    CHECK(refused(x, "was released"));
    CHECK(refused(Column("+m", "map", 2), "'map' has a nested or unknown type"));
}
