// Any bytes, as a .npy file.
#include "read_table.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    using namespace evenly::cli;
    const std::string_view bytes(reinterpret_cast<const char *>(data), size);
    for (const bool labelled : {false, true})
        read_table(Input::from_bytes("fuzz.npy", bytes), {}, labelled);
    return 0;
}
