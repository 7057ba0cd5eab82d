#include "files/helpers.hpp"

namespace evenly::cli {

Helpers::~Helpers() {
    {
        const std::lock_guard lock(mutex_);
        is_closing_ = true;
    }
    changed_.notify_all();
    for (std::thread &thread : threads_) thread.join();
}

std::future<void> Helpers::add(std::packaged_task<void()> task) {
    std::future<void> done = task.get_future();
    std::unique_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    const bool has_backlog = tasks_.size() > 1;
    lock.unlock();
    changed_.notify_one();
    try {
        if (has_backlog && threads_.size() < most_threads_)
            threads_.emplace_back([this] {
                while (run_one(true)) continue;
            });
    } catch (const std::system_error &) { // the system has no more threads to give
        most_threads_ = threads_.size();
    }
    return done;
}

void Helpers::finish(std::future<void> &task) {
    while (task.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        if (!run_one(false)) break;
    task.get();
}

bool Helpers::run_one(bool waits) {
    std::unique_lock lock(mutex_);
    if (waits) changed_.wait(lock, [this] { return is_closing_ || !tasks_.empty(); });
    if (is_closing_ || tasks_.empty()) return false;
    std::packaged_task<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    return true;
}

} // namespace evenly::cli
