#include "base/pool.hpp"

#include "boundary.hpp"

using namespace evenly;

evenly_status evenly_pool_size(int32_t threads, size_t *size, evenly_error *error) {
    EVENLY_TRY(check_count(threads, 1, EVENLY_MAX_THREADS, "threads", error));
    EVENLY_REQUIRE(size);
    return measure([&](Arena &arena) { Pool::layout(arena, threads); }, *size, error);
}

evenly_status evenly_pool_init(int32_t threads, void *memory, size_t memory_size,
                               evenly_pool **pool, evenly_parallel *parallel, evenly_error *error) {
    EVENLY_TRY(check_count(threads, 1, EVENLY_MAX_THREADS, "threads", error));
    EVENLY_REQUIRE(pool);
    EVENLY_REQUIRE(parallel);
    Pool *self = nullptr;
    EVENLY_TRY(place([&](Arena &arena) { self = Pool::layout(arena, threads); }, memory,
                     memory_size, "the pool's memory", error));
    EVENLY_TRY(self->start(error));
    *pool = reinterpret_cast<evenly_pool *>(self);
    *parallel = {Pool::run, self, threads};
    return EVENLY_OK;
}

void evenly_pool_destroy(evenly_pool *pool) {
    Pool *self = nullptr;
    if (open_handle(pool, self, "pool", nullptr) == EVENLY_OK) self->stop();
}
