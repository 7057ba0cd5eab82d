// A file that is replaced whole or not at all.
#pragma once

#include "files/gzip.hpp"

#include <atomic>
#include <string>
#include <string_view>

namespace evenly::cli {

// Bytes go to a draft beside the file, which takes the file's place in `commit`. Standard output
// ("-"), pipes and devices are written directly. A name that ends in .gz gets gzip.
class Output {
  public:
    // Fails now if the path cannot be written, and leaves no trace until the first write.
    explicit Output(std::string path);
    Output(const Output &) = delete;
    Output &operator=(const Output &) = delete;
    ~Output();

    const std::string &path() const { return path_; }
    const std::string &target() const { return target_; }
    bool is_stream() const { return target_.empty(); }
    bool is_standard_output() const { return path_ == "-" || path_ == "/dev/stdout"; }

    void write(std::string_view bytes);
    void flush();
    // Puts these in place of as many bytes at the start. Not for a stream, or gzip.
    void rewrite_start(std::string_view bytes);
    // Puts everything on the disk, so that only the renaming is left.
    void finish();
    // Renames the draft, if there is one. Writing may then start anew.
    void commit();
    // Makes `commit` give the draft this name, in the same folder, and leave the file as it is.
    void divert(const std::string &name);

  private:
    void open();
    void discard();
    void send(std::string_view bytes, bool is_last = false);

    std::string path_;
    std::string target_; // the path with its links followed; empty for a stream
    std::string draft_;
    std::string pending_;
    std::optional<Packer> packer_;
    int descriptor_ = -1;
    std::atomic<const char *> *listing_ = nullptr; // where a signal handler finds the draft
};

// Reports `errno` as a WriteFailure.
[[noreturn]] void cannot_write(const std::string &path);

// `path` is for the message.
void write_all(int descriptor, std::string_view bytes, const std::string &path);

// For a process that must end at once. A signal handler may call it.
void remove_drafts();

// Makes Ctrl-C and a plain kill do that.
void remove_drafts_on_signals();

// Where the path leads, also if no file is there yet.
std::string followed(const std::string &path);

// Whether two paths lead to one ordinary file, which need not exist yet.
bool same_file(const std::string &first, const std::string &second);

} // namespace evenly::cli
