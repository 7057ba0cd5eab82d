// The bytes of a file or a pipe, read piece by piece or all at once.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace evenly::cli {

// Bytes that stay valid while `owner`, or a copy of it, lives.
struct SharedBytes {
    std::string_view bytes;
    std::shared_ptr<const void> owner;
};

// Where an Input gets its bytes.
class Source {
  public:
    virtual ~Source() = default;
    // Waits for more bytes, and puts them at the end of `buffer`. False at the end.
    virtual bool append_to(std::string &buffer) = 0;
    // Whether `append_to` would return without waiting.
    virtual bool ready() = 0;
    // Everything from the start, where that needs no copy.
    virtual std::optional<SharedBytes> in_place() { return {}; }
};

class Input {
  public:
    Input(std::string name, std::shared_ptr<Source> source)
        : name_(std::move(name)), source_(std::move(source)) {}
    static Input open(const std::string &path); // "-" is standard input
    static Input from_bytes(std::string name, std::string_view bytes);
    static Input from_shared(std::string name, SharedBytes bytes);

    const std::string &name() const { return name_; }
    // What has been read and not yet consumed, with a NUL after it. `fill` invalidates it.
    std::string_view buffered() const { return std::string_view(buffer_).substr(consumed_); }
    void consume(size_t count) { consumed_ += count; }
    // Consumes them into `taken`, in exchange for its memory.
    void take(size_t count, std::string &taken);
    void put_back(std::string_view bytes);
    // Waits for more bytes and adds them to the buffer. False at the end.
    bool fill();
    bool ended() const { return !source_; } // nothing comes after the buffer
    // Whether `fill` would return without waiting.
    bool ready() const { return !source_ || source_->ready(); }
    // Whether these bytes come next. It waits for no more than it needs to tell.
    bool comes_next(std::string_view bytes);
    // Everything, before any is consumed. A file is mapped, not copied.
    SharedBytes whole();

  private:
    std::string name_;
    std::shared_ptr<Source> source_; // empty once the end is reached
    std::string buffer_;
    size_t consumed_ = 0;
};

// What messages call the input at this path.
std::string input_name(const std::string &path);

// Fails now, before any is opened, if one is missing or two are the same file.
void check_distinct_files(const std::vector<std::string> &paths);

// Whether the path gives its bytes only once, as standard input and pipes do.
bool is_pipe(const std::string &path);

} // namespace evenly::cli
