#include "files/growing_file.hpp"

#include "files/output.hpp"
#include "system/files.hpp"

#include <unistd.h>

namespace evenly::cli {

GrowingFile::GrowingFile(std::string path)
    : path_(std::move(path)), descriptor_(system::open_file(path_, system::Access::both)) {
    if (descriptor_ < 0) cannot_write(path_);
}

GrowingFile::~GrowingFile() { close(descriptor_); }

int64_t GrowingFile::size() const { return lseek(descriptor_, 0, SEEK_END); }

std::string GrowingFile::read(int64_t offset, size_t count) const {
    std::string bytes(count, '\0');
    lseek(descriptor_, offset, SEEK_SET);
    const ssize_t got = ::read(descriptor_, bytes.data(), count);
    if (got < 0) cannot_write(path_);
    bytes.resize(got);
    return bytes;
}

void GrowingFile::write(int64_t offset, std::string_view bytes) {
    lseek(descriptor_, offset, SEEK_SET);
    write_all(descriptor_, bytes, path_);
    if (!system::sync_file(descriptor_)) cannot_write(path_);
}

} // namespace evenly::cli
