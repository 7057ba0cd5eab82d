// Errors, views, buffers and threads. Include evenly.hpp, not this file.
#ifndef EVENLY_CPP_BASE_HPP
#define EVENLY_CPP_BASE_HPP

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "../evenly.h"

namespace evenly {
inline namespace v1 {

// What every failed call throws. A failed allocation throws what the standard library does.
class Error : public std::runtime_error {
  public:
    explicit Error(const evenly_error &error)
        : Error(error.status, error.message, error.row, error.column) {}
    Error(evenly_status status, const std::string &message, int64_t row = -1, int64_t column = -1)
        : std::runtime_error(message), status_(status), row_(row), column_(column) {}

    evenly_status status() const { return status_; }
    int64_t row() const { return row_; }       // at fault, or -1
    int64_t column() const { return column_; } // at fault, or -1

  private:
    evenly_status status_;
    int64_t row_, column_;
};

// A borrowed array, made from any contiguous container. An empty one stands for "none".
template <class T> class Span {
  public:
    Span() = default;
    Span(const T *data, size_t size) : data_(data), size_(size) {}
    template <class Container,
              class = std::enable_if_t<std::is_convertible_v<
                  decltype(std::data(std::declval<const Container &>())), const T *>>>
    Span(const Container &values) : Span(std::data(values), std::size(values)) {}

    const T *data() const { return data_; }
    int64_t size() const { return static_cast<int64_t>(size_); }
    bool empty() const { return size_ == 0; }

  private:
    const T *data_ = nullptr;
    size_t size_ = 0;
};

// A saved model or collector, in any contiguous container of bytes or characters.
struct Bytes {
    Bytes(const void *start, size_t count) : data(start), size(count) {}
    template <class Container,
              class = std::enable_if_t<sizeof *std::data(std::declval<const Container &>()) == 1>>
    Bytes(const Container &bytes) : Bytes(std::data(bytes), std::size(bytes)) {}

    const void *data;
    size_t size;
};

namespace detail {

// Calls `function` with the error added to its arguments.
template <class Function, class... Arguments> void call(Function function, Arguments... arguments) {
    evenly_error error;
    if (function(arguments..., &error) != EVENLY_OK) throw Error(error);
}

template <class T> T blank() {
    T value{};
    if constexpr (std::is_class_v<T>) value.struct_size = sizeof value;
    return value;
}

// The same, for a function whose last output is a T.
template <class T, class Function, class... Arguments>
T output(Function function, Arguments... arguments) {
    T value = blank<T>();
    call(function, arguments..., &value);
    return value;
}

// As many bytes as a `_size` function asks for. Their address survives a move.
class Memory {
  public:
    Memory() = default;
    template <class Function, class... Arguments>
    explicit Memory(Function size_of, Arguments... arguments)
        : size_(output<size_t>(size_of, arguments...)), bytes_(new char[size_]) {}

    void *data() const { return bytes_.get(); }
    size_t size() const { return size_; }

  private:
    size_t size_ = 0;
    std::unique_ptr<char[]> bytes_;
};

// A handle with its memory. It is NULL after a move, which the library reports as an error.
template <class T> class Handle {
  public:
    Handle() = default;
    template <class Function, class... Arguments>
    Handle(Memory memory, Function init, Arguments... arguments) {
        const auto owner = std::make_shared<const Memory>(std::move(memory));
        handle_ = {owner, output<T *>(init, arguments..., owner->data(), owner->size())};
    }
    explicit Handle(std::shared_ptr<T> handle) : handle_(std::move(handle)) {}
    Handle(Handle &&) noexcept = default;
    Handle &operator=(Handle &&) noexcept = default;
    ~Handle() = default;

    T *get() const { return handle_.get(); }
    std::shared_ptr<T> shared() const { return handle_; }
    // Another handle that lives in the same memory.
    template <class U> Handle<U> beside(U *other) const {
        return Handle<U>(std::shared_ptr<U>(handle_, other));
    }

  private:
    std::shared_ptr<T> handle_;
};

// Borrowed strings as the library takes them: NULL if there are none.
class CStrings {
  public:
    explicit CStrings(const std::vector<std::string> &texts) {
        for (const std::string &text : texts) {
            if (text.find('\0') != std::string::npos)
                throw Error(EVENLY_BAD_DATA, "a name, a label or a cell holds a NUL; remove it");
            pointers_.push_back(text.c_str());
        }
    }
    const char *const *get() const { return pointers_.empty() ? nullptr : pointers_.data(); }

  private:
    std::vector<const char *> pointers_;
};

// Room for a result. The library refuses a negative count before it writes.
template <class T> std::vector<T> room(int64_t count, int64_t width = 1) {
    if (count > EVENLY_MAX_ROWS)
        throw Error(EVENLY_TOO_LARGE, std::to_string(count) + " rows are too many");
    const auto values = static_cast<uint64_t>(std::max<int64_t>(count, 0) * width);
    std::vector<T> result;
    result.reserve(static_cast<size_t>(std::clamp<uint64_t>(values, 1, SIZE_MAX))); // never NULL
    result.resize(static_cast<size_t>(values));
    return result;
}

template <class T> const T *exactly(int64_t needed, Span<T> values, const char *name) {
    if (values.size() != needed)
        throw Error(EVENLY_BAD_ARGUMENT, name + (" has " + std::to_string(values.size())) +
                                             " values; give " + std::to_string(needed));
    return values.data();
}

template <class T> const T *optional(int64_t needed, Span<T> values, const char *name) {
    return values.empty() ? nullptr : exactly(needed, values, name);
}

// What `text_of` says for each raised flag.
template <class Function> std::vector<std::string> sentences(uint32_t flags, Function text_of) {
    std::vector<std::string> texts;
    for (uint32_t flag = 1; flag != 0; flag <<= 1)
        if (const char *text = text_of(flags & flag)) texts.emplace_back(text);
    return texts;
}

} // namespace detail

inline std::string version() { return evenly_version(); }
inline int32_t abi_version() { return evenly_abi_version(); }

// A sentence for each flag in a `warnings` field.
inline std::vector<std::string> explain(uint32_t warnings) {
    return detail::sentences(warnings, evenly_warning_text);
}

// The library's own threads, which end with it.
class Pool {
  public:
    explicit Pool(int32_t threads) : memory_(evenly_pool_size, threads) {
        detail::call(evenly_pool_init, threads, memory_.data(), memory_.size(), &pool_, &parallel_);
    }
    Pool(const Pool &) = delete;
    Pool &operator=(const Pool &) = delete;
    ~Pool() { evenly_pool_destroy(pool_); }

    // A pool stands wherever a call takes a parallel-for.
    operator const evenly_parallel *() const { return &parallel_; }

  private:
    detail::Memory memory_;
    evenly_pool *pool_ = nullptr;
    evenly_parallel parallel_{};
};

namespace detail {

// Runs the steps that a job has left.
template <class Job> void finish(Job &job, int32_t threads) {
    const Pool pool(threads);
    while (job.step(pool).done == 0) continue;
}

} // namespace detail

} // namespace v1
} // namespace evenly

#endif
