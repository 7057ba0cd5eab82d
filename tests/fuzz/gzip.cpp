// Any bytes, as a gzip file that holds a table; and the same bytes, packed and unpacked again.
#include "read_table.hpp"

#include "files/inputs.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    using namespace evenly::cli;
    const std::string_view bytes(reinterpret_cast<const char *>(data), size);
    try {
        Inputs inputs;
        read_table(inputs.unpack(Input::from_bytes("fuzz.gz", bytes)), {}, false);
        inputs.check_for_damage();
    } catch (const Failure &failure) {
        insist(std::string_view(failure.what()).find("gzip") != std::string_view::npos);
    }

    Packer packer;
    std::string packed = packer.pack(bytes.substr(0, size / 2), false);
    packed += packer.pack(bytes.substr(size / 2), true);
    insist(Inputs().unpack(Input::from_bytes("fuzz.gz", packed)).whole().bytes == bytes);
    return 0;
}
