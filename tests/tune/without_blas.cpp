#include <doctest/doctest.h>

#include <cstring>

#include "evenly/evenly.h"

TEST_CASE("a build without BLAS says that tune needs it") {
    const evenly_tune_data data{};
    evenly_error error;
    size_t size = 0;
    CHECK(evenly_tune_size(&data, nullptr, nullptr, &size, &error) == EVENLY_UNSUPPORTED);
    CHECK(std::strstr(error.message, "BLAS") != nullptr);
}
