// The bytes here follow "NPY format" in NumPy's reference; the corpus was written by NumPy itself.
#include "cli/tables.hpp"

#include "files/npy.hpp"

using namespace evenly::cli;
using namespace std::string_literals;

namespace {

std::string npy(const std::string &dictionary, const std::string &values) {
    return "\x93NUMPY\1\0"s + static_cast<char>(dictionary.size()) + '\0' + dictionary + values;
}

std::string npy(const std::string &type, const std::string &shape, const std::string &values) {
    return npy(concat("{'descr': '", type, "', 'fortran_order': False, 'shape': ", shape, ", }\n"),
               values);
}

SharedBytes saved_by_numpy(const std::string &name) {
    return Input::open(concat(EVENLY_TESTS_DIR, "/fuzz/corpus/npy/", name, ".npy")).whole();
}

} // namespace

TEST_CASE("every version, order and float type gives the array that NumPy saved") {
    for (const char *name : {"float64", "float32-fortran", "float16-big-endian"})
        CHECK(read(saved_by_numpy(name).bytes).values == Numbers{1.5, 2, 3, -4, 5, 6});
    CHECK(read(saved_by_numpy("int16").bytes).values == Numbers{1, 2, 3, -4, 5, 6});
    CHECK(read(saved_by_numpy("bool").bytes).values == Numbers{0, 1, 1});
    CHECK(parse_npy("t", saved_by_numpy("unicode")).text(1, 0) == "chi\xC3\xA9n");
    CHECK(parse_npy("t", saved_by_numpy("bytes")).text(0, 0) == "a");
}

TEST_CASE("integers keep their sign and size in either byte order") {
    CHECK(read(npy("|i1", "(2,)", "\xFF\x7F")).values == Numbers{-1, 127});
    CHECK(read(npy("|u1", "(1,)", "\xFF")).values == Numbers{255});
    CHECK(read(npy(">i4", "(1,)", "\x01\0\0\x01"s)).values == Numbers{16777217});
    CHECK(read(npy("<u8", "(1,)", "\0\0\0\0\0\0\0\x80"s)).values == Numbers{0x1p63});
    CHECK(read(npy("<i8", "(1,)", "\0\0\0\0\0\0\0\x80"s)).values == Numbers{-0x1p63});
}

TEST_CASE("float16 covers its subnormals, its largest value and infinity") {
    CHECK(read(npy(">f2", "(2,)", "\0\x01\x7B\xFF"s)).values == Numbers{0x1p-24, 65504});
    check_refused(npy(">f2", "(1,)", "\xFC\0"s), {"row 0", "'-inf'"});
}

TEST_CASE("the header's keys may come in any order and spelling that Python allows") {
    CHECK(
        read(npy("{\"shape\":(1L,2L),\"fortran_order\":True,\"descr\":\"|u1\"}", "\1\2")).values ==
        Numbers{1, 2});
}

TEST_CASE("native floats are not copied, even for a choice of columns") {
    const auto table =
        open_table(Input::open(EVENLY_TESTS_DIR "/fuzz/corpus/npy/float32-fortran.npy"), {});
    const ColumnPlan plan =
        plan_columns(table->heading, {{"1", "0"}, {}, {}}, nullptr, table->warnings);
    const evenly::Matrix rows = table_of(plan, table->read(plan.selection));
    CHECK(rows.row_stride == 4);
    CHECK(rows.column_stride == -12);
    CHECK(rows.at(1, 0) == -4);
}

TEST_CASE("an array that cannot be read is refused with the reason") {
    check_refused(saved_by_numpy("structured").bytes, {"structured"});
    check_refused(npy("|O", "(1,)", "x"), {"pickled"});
    check_refused(npy("<c8", "(1,)", "12345678"), {"'<c8'"});
    check_refused(npy("|u1", "(1, 1, 1)", "x"), {"3 dimensions"});
    check_refused(npy("|u1", "(0, 4)", ""), {"no rows"});
    check_refused(npy("|u1", "(1,)", "xy"), {"1 byte after"});
    check_refused(npy("|u1", "(-1,)", "x"), {"damaged"});
    check_refused(npy("|u1", "(1, 65537)", "x"), {"limit"});
    check_refused(npy("<U2000000000", "(1099511627776, 65536)", "x"), {"cut short"});
    check_refused("\x93NUMPY\2\0\xFF\xFF\xFF\xFF"s, {"limit"});
    check_refused("\x93NUMPY\4\0"s, {"version 4.0"});
}

TEST_CASE("every truncation is refused") {
    const SharedBytes file = saved_by_numpy("float64");
    for (size_t size = 0; size < file.bytes.size(); ++size)
        CHECK_THROWS_AS(parse_npy("t", {file.bytes.substr(0, size), {}}), Failure);
}

TEST_CASE("the header written is the one that NumPy writes") {
    const std::string header = npy_header('f', {3, 2});
    CHECK(header == saved_by_numpy("float64").bytes.substr(0, 128));
}
