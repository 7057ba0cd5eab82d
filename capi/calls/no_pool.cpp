// The pool's calls on a target without threads.
#include "boundary.hpp"

evenly_status evenly_pool_size(int32_t /*threads*/, size_t * /*size*/, evenly_error *error) {
    return evenly::fail(error, EVENLY_UNSUPPORTED,
                        "this target has no threads; pass NULL or your own evenly_parallel");
}

evenly_status evenly_pool_init(int32_t threads, void * /*memory*/, size_t /*memory_size*/,
                               evenly_pool ** /*pool*/, evenly_parallel * /*parallel*/,
                               evenly_error *error) {
    return evenly_pool_size(threads, nullptr, error);
}

void evenly_pool_destroy(evenly_pool * /*pool*/) {}
