// Threads that take tasks off the caller's hands, while it goes on with other work.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace evenly::cli {

// Tasks start in order. Those that have not started when this is destroyed never do.
class Helpers {
  public:
    explicit Helpers(size_t most_threads) : most_threads_(most_threads) {}
    Helpers(const Helpers &) = delete;
    Helpers &operator=(const Helpers &) = delete;
    ~Helpers();

    std::future<void> add(std::packaged_task<void()> task);
    // Works on tasks too until this one is done, and throws what it threw.
    void finish(std::future<void> &task);

  private:
    bool run_one(bool waits);

    size_t most_threads_;
    std::vector<std::thread> threads_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::packaged_task<void()>> tasks_;
    bool is_closing_ = false;
};

} // namespace evenly::cli
