// The optional thread pool, on POSIX threads, which MinGW has too.
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include <atomic>

#include "base/arena.hpp"

namespace evenly {

class Pool {
  public:
    static constexpr uint64_t valid_tag = 0x65766e5f706f6f6cU;

    static Pool *layout(Arena &arena, int32_t threads); // null when counting
    [[nodiscard]] Status start(Error *error);
    void stop();

    // evenly_parallel::run, with the pool as the context.
    static void run(void *context, int32_t count, evenly_task task, void *argument);

  private:
    static void *serve(void *context);
    bool wait_for_work();
    void work();

    uint64_t tag_ = 0;
    Span<pthread_t> workers_;
    int64_t started_ = 0;
    pid_t owner_ = 0; // a forked child has none of the workers
    pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t wake_ = PTHREAD_COND_INITIALIZER;

    evenly_task task_ = nullptr;
    void *argument_ = nullptr;
    std::atomic<bool> in_use_{false};
    std::atomic<bool> stopping_{false};
    std::atomic<int32_t> unclaimed_{0};
    std::atomic<int32_t> unfinished_{0};
    std::atomic<int32_t> sleepers_{0};
};

} // namespace evenly
