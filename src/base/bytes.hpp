// Reading and writing saved bytes. Values are little-endian, and each starts at a multiple of its
// own size from the start, after zero padding.
#pragma once

#include <cstring>
#include <type_traits>

#include "base/span.hpp"
#include "base/status.hpp"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "saved values are used where they lie");

namespace evenly {

// Like an arena, a writer without bytes only counts.
class Writer {
  public:
    Writer() = default;
    explicit Writer(Span<uint8_t> bytes) : out_(bytes.data) {} // as many as counting gave

    template <class T> void value(T item) { array(Span<const T>(&item, 1)); }
    // Counting reads only the span's size. A span with a size and no data leaves a blank.
    template <class T> void array(Span<T> items) {
        static_assert(std::is_arithmetic_v<T>);
        append(items.data, times(items.size, sizeof(T)), sizeof(T));
    }
    void pad() { append(nullptr, 0, 8); } // to a multiple of 8

    int64_t size() const { return size_; } // INT64_MAX after an overflow

  private:
    void append(const void *source, int64_t bytes, int64_t align);

    uint8_t *out_ = nullptr;
    int64_t size_ = 0;
};

// Never reads past the end: there it gives zeros and empty spans, and ok() turns false.
class Reader {
  public:
    explicit Reader(Bytes bytes) : bytes_(bytes) {}

    template <class T> T value() {
        T item{};
        if (const uint8_t *place = next(sizeof(T), sizeof(T)))
            std::memcpy(&item, place, sizeof item);
        return item;
    }
    // Points into the bytes, so its items may be read only if those are 8-aligned.
    template <class T> Span<const T> array(int64_t count) {
        static_assert(std::is_arithmetic_v<T>);
        const uint8_t *place = next(times(count, sizeof(T)), sizeof(T));
        return {reinterpret_cast<const T *>(place), place != nullptr ? count : 0};
    }
    // For bytes of any alignment.
    template <class T> void copy_to(Span<T> items) {
        const Span<const T> stored = array<T>(items.size);
        if (!stored.empty())
            std::memcpy(items.data, static_cast<const void *>(stored.data),
                        stored.size * sizeof(T));
    }
    void pad() { next(0, 8); }

    bool ok() const { return ok_; }
    bool finished() const { return ok_ && position_ == bytes_.size; }

  private:
    const uint8_t *next(int64_t bytes, int64_t align);

    Bytes bytes_;
    int64_t position_ = 0;
    bool ok_ = true;
};

// A file is 8 bytes of magic, a uint32 version, the CRC-32 of all bytes after it, its own size as
// an int64, and the body.
struct FileKind {
    const char *magic; // 8 characters
    uint32_t version;  // the one written, and the newest read
    const char *name;  // for messages
};
constexpr int64_t file_header_size = 24;

// Writes the header in front of a finished body.
void seal(const FileKind &kind, Span<uint8_t> file);
// The same, a few bytes at a time.
class Sealer {
  public:
    Sealer() = default;
    Sealer(const FileKind &kind, Span<uint8_t> file);
    // Sums up to `bytes` more. True once the header is complete.
    bool step(int64_t bytes);
    Bytes file() const { return file_; }

  private:
    Span<uint8_t> file_;
    int64_t position_ = 0;
    uint32_t crc_ = 0;
};

[[nodiscard]] Status check_seal(const FileKind &kind, Bytes file, Error *error);
// Of a file whose header is whole.
uint32_t file_version(Bytes file);
uint32_t file_checksum(Bytes file);

} // namespace evenly
