// The bytes of a file or a pipe, read piece by piece or all at once.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace evenly::cli {

// Bytes that stay valid while `owner`, or a copy of it, lives.
struct SharedBytes {
    std::string_view bytes;
    std::shared_ptr<const void> owner;
};

class Input {
  public:
    static Input open(const std::string &path); // "-" is standard input
    static Input from_bytes(std::string name, std::string_view bytes);

    const std::string &name() const { return name_; }
    // What has been read and not yet consumed. `fill` invalidates it.
    std::string_view buffered() const { return std::string_view(buffer_).substr(consumed_); }
    void consume(size_t count) { consumed_ += count; }
    // Waits for more bytes and adds them to the buffer. False at the end.
    bool fill();
    // Whether `fill` would return without waiting.
    bool ready() const;
    // Everything, before any is consumed. A file is mapped, not copied.
    SharedBytes whole();

  private:
    std::string name_;
    std::shared_ptr<std::FILE> file_; // empty once the end is reached
    std::string buffer_;
    size_t consumed_ = 0;
};

// Whether the path gives its bytes only once, as standard input and pipes do.
bool is_pipe(const std::string &path);

} // namespace evenly::cli
