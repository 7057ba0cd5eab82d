// Feeds each file of a folder to a fuzz target, so that the corpus runs as an ordinary test.
#include <cstdint>
#include <cstdio>
#include <filesystem>

#include "support/files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int count, char **arguments) { // NOLINT(bugprone-exception-escape): that fails the test
    int replayed = 0;
    for (int i = 1; i < count; ++i)
        for (const auto &entry : std::filesystem::directory_iterator(arguments[i])) {
            const std::vector<uint8_t> bytes = read_bytes(entry.path().string());
            LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
            ++replayed;
        }
    std::printf("replayed %d inputs\n", replayed);
    return replayed > 0 ? 0 : 1;
}
