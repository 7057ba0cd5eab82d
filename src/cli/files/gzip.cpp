#include "files/gzip.hpp"

#include "failure.hpp"
#include "text.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>

namespace evenly::cli {
namespace {

constexpr int gzip_window = MAX_WBITS + 16; // the 16 asks for gzip's header and checksum
constexpr int usual_memory_level = 8;
using Block = std::array<char, 1 << 16>;

// Takes as much of `from` as a piece holds, and returns how much that is.
size_t aim(z_stream &stream, std::string_view from, Block &to) {
    stream.next_in = reinterpret_cast<const Bytef *>(from.data());
    stream.avail_in = static_cast<uInt>(std::min(from.size(), to.size()));
    stream.next_out = reinterpret_cast<Bytef *>(to.data());
    stream.avail_out = static_cast<uInt>(to.size());
    return stream.avail_in;
}

} // namespace

Unpacker::Unpacker(Input packed)
    : packed_(std::move(packed)), stream_(std::make_unique<z_stream>()) {
    if (inflateInit2(stream_.get(), gzip_window) != Z_OK) throw std::bad_alloc();
}

Unpacker::~Unpacker() { inflateEnd(stream_.get()); }

bool Unpacker::append_to(std::string &buffer) {
    advance(true);
    buffer += piece_;
    piece_.clear();
    return !ended_;
}

// Works until there is a piece or the end. False if that needs a wait that is not allowed.
bool Unpacker::advance(bool wait) {
    while (piece_.empty() && !ended_) {
        if (holds_more_ || !packed_.buffered().empty()) {
            inflate_some();
        } else if (!wait && !packed_.ready()) {
            return false;
        } else if (!packed_.fill()) {
            if (in_member_)
                throw CutShort(concat(packed_.name(), " is a gzip file that is cut short ",
                                      "(truncated) or damaged; copy or compress it again"));
            ended_ = true;
        }
    }
    return true;
}

void Unpacker::inflate_some() {
    const std::string_view bytes = packed_.buffered();
    if (!in_member_ && bytes[0] == '\0') { // padding to a whole block, which gzip allows too
        packed_.consume(std::min(bytes.find_first_not_of('\0'), bytes.size()));
        return;
    }
    Block piece;
    const size_t offered = aim(*stream_, bytes, piece);
    const int status = inflate(stream_.get(), Z_NO_FLUSH);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        throw Failure(concat(packed_.name(), " is a damaged gzip file (",
                             stream_->msg != nullptr ? stream_->msg : zError(status),
                             "); copy or compress it again"));
    packed_.consume(offered - stream_->avail_in);
    piece_.assign(piece.data(), piece.size() - stream_->avail_out);
    in_member_ = status != Z_STREAM_END;
    holds_more_ = in_member_ && stream_->avail_out == 0;
    if (!in_member_) inflateReset(stream_.get());
}

Packer::Packer() : stream_(std::make_unique<z_stream>()) {
    if (deflateInit2(stream_.get(), Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window,
                     usual_memory_level, Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
}

Packer::~Packer() { deflateEnd(stream_.get()); }

std::string Packer::pack(std::string_view bytes, bool is_last) {
    std::string packed;
    Block piece;
    do {
        const size_t offered = aim(*stream_, bytes, piece);
        const int at_end = is_last ? Z_FINISH : Z_SYNC_FLUSH;
        deflate(stream_.get(), offered == bytes.size() ? at_end : Z_NO_FLUSH);
        bytes.remove_prefix(offered - stream_->avail_in);
        packed.append(piece.data(), piece.size() - stream_->avail_out);
    } while (!bytes.empty() || stream_->avail_out == 0);
    return packed;
}

bool has_gzip_name(std::string_view path) { return ends_with(lowercase(path), ".gz"); }

bool has_extension(std::string_view path, std::string_view extension) {
    if (has_gzip_name(path)) path.remove_suffix(3);
    return ends_with(lowercase(path), extension);
}

} // namespace evenly::cli
