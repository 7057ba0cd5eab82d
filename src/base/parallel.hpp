// Splits work over the host's parallel-for.
#pragma once

#include <algorithm>
#include <cstdint>

#include "evenly/base.h"

namespace evenly {

class Parallel {
  public:
    Parallel() = default; // the calling thread alone
    explicit Parallel(const evenly_parallel *host)
        : host_(host), threads_(host != nullptr ? host->threads : 1) {}

    int64_t threads() const { return threads_; }

    // For work whose memory was laid out for `threads`.
    Parallel at_most(int64_t threads) const {
        Parallel fewer = *this;
        fewer.threads_ = std::min(threads_, threads);
        return fewer;
    }

    // Calls `body(worker, begin, end)` on ranges that cover [0, count). Each worker, numbered below
    // threads(), gets one range. The cuts move with the thread count, so results must not see them.
    template <class Body> void split(int64_t count, const Body &body) const {
        const int64_t workers = std::min(threads_, count);
        if (workers <= 1) {
            if (count > 0) body(int64_t{0}, int64_t{0}, count);
            return;
        }
        auto share = [&](int64_t i) { body(i, count * i / workers, count * (i + 1) / workers); };
        const evenly_task task = [](void *argument, int32_t index) {
            (*static_cast<decltype(share) *>(argument))(index);
        };
        host_->run(host_->context, static_cast<int32_t>(workers), task, &share);
    }

  private:
    const evenly_parallel *host_ = nullptr;
    int64_t threads_ = 1;
};

} // namespace evenly
