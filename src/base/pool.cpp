#include "base/pool.hpp"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include <initializer_list>

namespace evenly {
namespace {

// A training step hands out work every few hundred microseconds, and waking a sleeping thread takes
// tens. So a worker keeps looking for about a millisecond, giving way to any thread that has work.
constexpr int looks_before_sleep = 2000;

// Threads that `start` makes inherit a mask, so the host's signals go to the host's threads.
template <class Start> void without_signals(Start start) {
#ifdef _WIN32
    start();
#else
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    for (const int fault : {SIGBUS, SIGFPE, SIGILL, SIGSEGV}) sigdelset(&all, fault);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    start();
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
#endif
}

} // namespace

Pool *Pool::layout(Arena &arena, int32_t threads) {
    const Span<Pool> place = arena.take_aligned<Pool>(1);
    const Span<pthread_t> workers = arena.take<pthread_t>(threads - 1);
    if (!arena.placing()) return nullptr;
    Pool *pool = new (place.data) Pool;
    pool->workers_ = workers;
    return pool;
}

Status Pool::start(Error *error) {
    owner_ = getpid();
    int failure = 0;
    without_signals([&] {
        while (started_ < workers_.size &&
               (failure = pthread_create(&workers_[started_], nullptr, serve, this)) == 0)
            ++started_;
    });
    if (failure != 0) {
        stop();
        return fail(error, EVENLY_SYSTEM,
                    "the system refused thread %lld (error %d); ask for fewer", lld(started_ + 2),
                    failure);
    }
    tag_ = valid_tag;
    return EVENLY_OK;
}

void Pool::stop() {
    tag_ = 0;
    if (getpid() != owner_) return;
    pthread_mutex_lock(&mutex_);
    stopping_ = true;
    pthread_cond_broadcast(&wake_);
    pthread_mutex_unlock(&mutex_);
    for (const pthread_t worker : workers_.first(started_)) pthread_join(worker, nullptr);
    pthread_cond_destroy(&wake_);
    pthread_mutex_destroy(&mutex_);
}

// The caller claims tasks too, so a worker that is slow to wake delays nothing.
void Pool::run(void *context, int32_t count, evenly_task task, void *argument) {
    Pool &pool = *static_cast<Pool *>(context);
    if (getpid() != pool.owner_ || pool.in_use_.exchange(true)) {
        for (int32_t index = 0; index < count; ++index) task(argument, index);
        return;
    }
    pool.task_ = task;
    pool.argument_ = argument;
    pool.unfinished_ = count;
    pool.unclaimed_ = count;
    if (pool.sleepers_ > 0) {
        pthread_mutex_lock(&pool.mutex_);
        pthread_cond_broadcast(&pool.wake_);
        pthread_mutex_unlock(&pool.mutex_);
    }
    pool.work();
    while (pool.unfinished_ > 0) sched_yield();
    pool.in_use_ = false;
}

// A job cannot end while one of its tasks is claimed, so `task_` is read only after claiming.
void Pool::work() {
    for (int32_t left = unclaimed_; left > 0;) {
        if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
        task_(argument_, left - 1);
        --unfinished_;
        left = unclaimed_;
    }
}

bool Pool::wait_for_work() {
    const auto called = [this] { return unclaimed_ > 0 || stopping_; };
    for (int look = 0; look < looks_before_sleep; ++look) {
        if (called()) return !stopping_;
        sched_yield();
    }
    pthread_mutex_lock(&mutex_);
    ++sleepers_;
    while (!called()) pthread_cond_wait(&wake_, &mutex_);
    --sleepers_;
    pthread_mutex_unlock(&mutex_);
    return !stopping_;
}

void *Pool::serve(void *context) {
    Pool &pool = *static_cast<Pool *>(context);
    while (pool.wait_for_work()) pool.work();
    return nullptr;
}

} // namespace evenly
