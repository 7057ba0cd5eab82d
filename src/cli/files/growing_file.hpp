// A file that is added to in place, run after run.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace evenly::cli {

// Bytes are on the disk when a write returns. Nothing is packed or unpacked.
class GrowingFile {
  public:
    explicit GrowingFile(std::string path); // which must exist
    GrowingFile(const GrowingFile &) = delete;
    GrowingFile &operator=(const GrowingFile &) = delete;
    ~GrowingFile();

    int64_t size() const;
    // Fewer where the file ends.
    std::string read(int64_t offset, size_t count) const;
    void write(int64_t offset, std::string_view bytes);
    void append(std::string_view bytes) { write(size(), bytes); }

  private:
    std::string path_;
    int descriptor_;
};

} // namespace evenly::cli
