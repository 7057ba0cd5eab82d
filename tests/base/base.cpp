#include <doctest/doctest.h>

#if defined(__unix__) || defined(__APPLE__)
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#endif
#include <string>
#include <vector>

#include "base/arena.hpp"
#include "base/bytes.hpp"
#include "base/random.hpp"

using namespace evenly;

TEST_CASE("a layout fits its measured size at every alignment, and not in one byte less") {
    Span<double> last;
    const auto layout = [&](Arena &arena) {
        arena.take<uint8_t>(3);
        last = arena.take_aligned<double>(5);
    };
    size_t size = 0;
    REQUIRE(measure(layout, size, nullptr) == EVENLY_OK);
    for (size_t offset = 0; offset < 64; ++offset) {
        std::vector<uint8_t> memory(offset + size);
        REQUIRE(place(layout, &memory[offset], size, "memory", nullptr) == EVENLY_OK);
        CHECK(reinterpret_cast<uintptr_t>(last.data) % 64 == 0);
        CHECK(static_cast<void *>(last.end()) <= memory.data() + memory.size());
        Error error{};
        CHECK(place(layout, &memory[offset], size - 1, "memory", &error) == EVENLY_SHORT_BUFFER);
        CHECK(error.needed_bytes == size);
    }
}

#if defined(__unix__) || defined(__APPLE__)
TEST_CASE("a layout that outgrows its memory stops the program, in any build") {
    const pid_t child = fork();
    if (child == 0) {
        for (const int number : {SIGILL, SIGTRAP}) std::signal(number, SIG_DFL);
        alignas(64) uint8_t memory[128];
        Arena(memory, sizeof memory).take<uint8_t>(129);
        _exit(0);
    }
    int status = 0;
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK(WIFSIGNALED(status));
}
#endif

TEST_CASE("sizes that overflow are refused, not wrapped") {
    for (const int64_t count : {int64_t{1} << 61, int64_t{1} << 57, int64_t{-1}}) {
        size_t size = 0;
        const auto layout = [&](Arena &arena) {
            for (int i = 0; i < 16; ++i) arena.take<double>(count);
        };
        CHECK(measure(layout, size, nullptr) == EVENLY_TOO_LARGE);
    }
}

TEST_CASE("a sealed file's checksum is zlib's CRC-32") {
    std::vector<uint8_t> file(file_header_size + 1, 'a');
    seal({"ABCDEFGH", 1, "thing"}, {file.data(), 25});
    Reader reader({file.data(), 25});
    reader.array<uint8_t>(12);
    CHECK(reader.value<uint32_t>() == 0xdcdfb14aU); // zlib.crc32(struct.pack("<q", 25) + b"a")
}

TEST_CASE("a reader stops at the end, whatever length it is told") {
    const int64_t words[] = {9, 0};
    Reader reader({reinterpret_cast<const uint8_t *>(words), sizeof words});
    CHECK(reader.array<uint8_t>(reader.value<int64_t>()).empty());
    CHECK(!reader.ok());
    CHECK(reader.value<int32_t>() == 0);
}

TEST_CASE("random streams are uniform and unrelated") {
    constexpr int draws = 40000;
    int cells[4][4] = {};
    for (int i = 0; i < draws; ++i)
        ++cells[Random(0).stream(0).below(i, 4)]
               [static_cast<int>(4 * Random(0).stream(1).uniform(i))];
    double chi_squared = 0;
    for (const auto &row : cells)
        for (const int count : row)
            chi_squared += std::pow(count - draws / 16.0, 2) / (draws / 16.0);
    CHECK(chi_squared < 37.7); // the 0.999 quantile with 15 degrees of freedom
}
