// Any bytes, as a text table: as found, and with flags that depend on its length.
#include "read_table.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    using namespace evenly::cli;
    const std::string_view bytes(reinterpret_cast<const char *>(data), size);
    read_table(Input::from_bytes("fuzz.csv", bytes), {}, false);

    TextFormat format;
    if (size % 2 == 0) format.header_line = size / 2 % 3;
    if (size % 5 < 2) format.decimal = ",."[size % 5];
    if (size % 7 < 3) format.delimiter = ",; "[size % 7];
    if (size % 3 == 0) format.expected_names = {"x"};
    if (size % 11 < 4) format.missing_values = {"-9999", "x"};
    read_table(Input::from_bytes("fuzz.csv", bytes), format, true);
    return 0;
}
