// gzip, in and out, with zlib.
#pragma once

#include "files/input.hpp"

struct z_stream_s;

namespace evenly::cli {

constexpr std::string_view gzip_magic = "\x1F\x8B";

// The bytes that one or more gzip members hold. Damage may show only at a member's end.
class Unpacker final : public Source {
  public:
    explicit Unpacker(Input packed);
    ~Unpacker() override;

    bool append_to(std::string &buffer) override;
    bool ready() override { return advance(false); }
    bool ended() const { return ended_; }

  private:
    bool advance(bool wait);
    void inflate_some();

    Input packed_;
    std::unique_ptr<z_stream_s> stream_;
    std::string piece_; // unpacked, and not yet taken
    bool in_member_ = true;
    bool holds_more_ = false; // zlib filled the last piece
    bool ended_ = false;
};

// Makes one gzip member.
class Packer {
  public:
    Packer();
    ~Packer();

    // What to write next. It holds all of `bytes`, so that a pipe's reader need not wait for more.
    std::string pack(std::string_view bytes, bool is_last);

  private:
    std::unique_ptr<z_stream_s> stream_;
};

bool has_gzip_name(std::string_view path);
// In any letter case, and with or without .gz after it.
bool has_extension(std::string_view path, std::string_view extension);

} // namespace evenly::cli
