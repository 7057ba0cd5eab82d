#include "base/bytes.hpp"

#include <algorithm>
#include <array>

namespace evenly {
namespace {

constexpr int64_t checked_from = 16;

constexpr std::array<uint32_t, 256> crc_table = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < 256; ++byte) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320U);
        table[byte] = crc;
    }
    return table;
}();

// zlib's CRC-32, which the library cannot link. `before` is that of the earlier bytes.
uint32_t checksum(Bytes bytes, uint32_t before = 0) {
    uint32_t crc = ~before;
    for (const uint8_t byte : bytes) crc = (crc >> 8) ^ crc_table[(crc ^ byte) & 0xff];
    return ~crc;
}

} // namespace

void Writer::append(const void *source, int64_t bytes, int64_t align) {
    if (size_ > INT64_MAX / 4 || bytes > INT64_MAX / 4) {
        size_ = INT64_MAX;
        return;
    }
    const int64_t start = round_up(size_, align);
    if (out_ != nullptr) {
        std::memset(out_ + size_, 0, start - size_);
        if (source != nullptr) std::memcpy(out_ + start, source, bytes);
    }
    size_ = start + bytes;
}

const uint8_t *Reader::next(int64_t bytes, int64_t align) {
    const int64_t start = round_up(position_, align);
    ok_ = ok_ && bytes >= 0 && bytes <= bytes_.size - start;
    if (!ok_) return nullptr;
    position_ = start + bytes;
    return bytes_.data + start;
}

Sealer::Sealer(const FileKind &kind, Span<uint8_t> file) : file_(file), position_(checked_from) {
    Writer(file.slice(checked_from, 8)).value(file.size);
    Writer header(file);
    header.array(Span<const char>(kind.magic, 8));
    header.value(kind.version);
}

bool Sealer::step(int64_t bytes) {
    const Bytes piece = file_.slice(position_, std::min(bytes, file_.size - position_));
    crc_ = checksum(piece, crc_);
    position_ += piece.size;
    Writer(file_.slice(12, 4)).value(crc_);
    return position_ == file_.size;
}

void seal(const FileKind &kind, Span<uint8_t> file) { Sealer(kind, file).step(file.size); }

uint32_t file_version(Bytes file) { return Reader(file.slice(8, 4)).value<uint32_t>(); }
uint32_t file_checksum(Bytes file) { return Reader(file.slice(12, 4)).value<uint32_t>(); }

Status check_seal(const FileKind &kind, Bytes file, Error *error) {
    Reader header(file);
    const Bytes magic = header.array<uint8_t>(8);
    if (header.ok() && std::memcmp(magic.data, kind.magic, 8) != 0)
        return fail(error, EVENLY_BAD_FILE, "this is not an evenly %s: it does not start with %.8s",
                    kind.name, kind.magic);
    const auto version = header.value<uint32_t>();
    const auto crc = header.value<uint32_t>();
    const auto size = header.value<int64_t>();
    if (!header.ok())
        return fail(error, EVENLY_BAD_FILE,
                    "the %s is cut short: %lld bytes do not hold its header", kind.name,
                    lld(file.size));
    if (size != file.size)
        return fail(error, EVENLY_BAD_FILE, "the %s is %s: it has %lld bytes, its header says %lld",
                    kind.name, size > file.size ? "cut short or damaged" : "too long or damaged",
                    lld(file.size), lld(size));
    if (crc != checksum(file.slice(checked_from, file.size - checked_from)))
        return fail(error, EVENLY_BAD_FILE, "the %s is damaged: its checksum does not match",
                    kind.name);
    if (version == 0)
        return fail(error, EVENLY_BAD_FILE, "the %s is damaged: its version is 0", kind.name);
    if (version > kind.version)
        return fail(error, EVENLY_NEWER_VERSION,
                    "the %s has format version %lld and this library reads up to %lld; upgrade "
                    "evenly, or the file is damaged",
                    kind.name, lld(version), lld(kind.version));
    return EVENLY_OK;
}

} // namespace evenly
