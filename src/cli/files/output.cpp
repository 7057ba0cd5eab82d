#include "files/output.hpp"

#include "failure.hpp"
#include "text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace evenly::cli {
namespace {

namespace fs = std::filesystem;

constexpr size_t buffer_bytes = 1 << 16;
std::array<std::atomic<const char *>, 16> drafts{}; // more than any command has outputs

// Any thread may run this, OpenBLAS's among them.
void remove_drafts_and_stop(int signal) {
    remove_drafts();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

// Also follows a link to a file that does not exist yet.
fs::path follow_links(const std::string &path) {
    std::error_code ignored; // opening the file reports the cause
    fs::path target = fs::absolute(path, ignored);
    for (int hops = 0; hops < 40 && fs::is_symlink(target, ignored); ++hops)
        target = target.parent_path() / fs::read_symlink(target, ignored);
    const fs::path tidy = fs::weakly_canonical(target, ignored);
    return tidy.empty() ? target : tidy;
}

mode_t permissions_for(const std::string &target) {
    struct stat existing = {};
    if (stat(target.c_str(), &existing) == 0) return existing.st_mode & 0777;
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

// So that a new name outlasts a power cut, where the file system can promise that.
void sync_folder(const fs::path &folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY);
    if (descriptor < 0) return;
    fsync(descriptor);
    close(descriptor);
}

} // namespace

Output::Output(std::string path) : path_(std::move(path)) {
    if (is_standard_output()) return;
    struct stat existing = {};
    if (stat(path_.c_str(), &existing) == 0) {
        errno = EISDIR;
        if (S_ISDIR(existing.st_mode) || access(path_.c_str(), W_OK) != 0) cannot_write(path_);
        if (!S_ISREG(existing.st_mode)) return;
    } else if (errno != ENOENT) {
        cannot_write(path_);
    }
    target_ = followed(path_);
    open();
    discard();
}

Output::~Output() { discard(); }

void Output::open() {
    if (has_gzip_name(path_)) packer_.emplace();
    if (is_stream()) {
        descriptor_ = is_standard_output() ? dup(STDOUT_FILENO) : ::open(path_.c_str(), O_WRONLY);
        if (descriptor_ < 0) cannot_write(path_);
        return;
    }
    draft_ = (fs::path(target_).parent_path() / ".evenly-XXXXXX").string();
    descriptor_ = mkstemp(draft_.data());
    if (descriptor_ < 0) cannot_write(path_);
    listing_ = &*std::find(drafts.begin(), drafts.end() - 1, nullptr);
    *listing_ = draft_.c_str();
    fchmod(descriptor_, permissions_for(target_)); // some file systems have no permissions
}

void Output::discard() {
    if (descriptor_ >= 0) close(descriptor_);
    descriptor_ = -1;
    if (listing_ == nullptr) return;
    unlink(draft_.c_str());
    *listing_ = nullptr;
    listing_ = nullptr;
}

void Output::send(std::string_view bytes, bool is_last) {
    if (descriptor_ < 0) open();
    const std::string packed = packer_ ? packer_->pack(bytes, is_last) : "";
    if (packer_) bytes = packed;
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) cannot_write(path_);
        if (count > 0) bytes.remove_prefix(count);
    }
}

void Output::write(std::string_view bytes) {
    if (descriptor_ < 0) open();
    if (pending_.size() + bytes.size() > buffer_bytes) flush();
    if (bytes.size() > buffer_bytes)
        send(bytes);
    else
        pending_ += bytes;
}

void Output::flush() {
    if (!pending_.empty()) send(pending_);
    pending_.clear();
}

void Output::rewrite_start(std::string_view bytes) {
    flush();
    lseek(descriptor_, 0, SEEK_SET);
    send(bytes);
    lseek(descriptor_, 0, SEEK_END);
}

void Output::finish() {
    flush();
    if (descriptor_ < 0) return;
    send({}, true);
    if (!is_stream() && fsync(descriptor_) != 0 && errno != EINVAL) cannot_write(path_);
    if (close(std::exchange(descriptor_, -1)) != 0) cannot_write(path_);
}

void Output::commit() {
    finish();
    if (listing_ == nullptr) return;
    if (std::rename(draft_.c_str(), target_.c_str()) != 0) cannot_write(path_);
    *std::exchange(listing_, nullptr) = nullptr;
    sync_folder(fs::path(target_).parent_path());
}

void Output::divert(const std::string &name) {
    path_ = target_ = fs::path(target_).replace_filename(name).string();
}

void cannot_write(const std::string &path) {
    throw WriteFailure(concat("cannot write ", path == "-" ? "to standard output" : path, ": ",
                              std::strerror(errno)));
}

void remove_drafts() {
    for (const auto &draft : drafts)
        if (const char *path = draft.load()) unlink(path);
}

void handle_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        if (std::signal(signal, remove_drafts_and_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
}

void reserve_standard_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY); // writing to it still fails
}

std::string followed(const std::string &path) { return follow_links(path).string(); }

bool same_file(const std::string &first, const std::string &second) {
    std::error_code missing;
    if (!fs::exists(first, missing)) return follow_links(first) == follow_links(second);
    return fs::is_regular_file(first, missing) && fs::equivalent(first, second, missing);
}

} // namespace evenly::cli
