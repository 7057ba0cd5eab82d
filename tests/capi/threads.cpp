#if defined(__unix__) || defined(__APPLE__)
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <cfloat>
#include <thread>

#include "select/selector.hpp"

using namespace testing;

namespace {

struct WithPool {
    Buffer memory;
    evenly_pool *pool = nullptr;
    evenly_parallel parallel{};
    Table table = banana(500, 3, 2);
    evenly_fit_options options = small_flow(2);

    WithPool() {
        Checked ok;
        size_t size = 0;
        ok(evenly_pool_size(3, &size, &ok));
        memory = Buffer(size);
        ok(evenly_pool_init(3, memory.data(), size, &pool, &parallel, &ok));
        options.threads = 3;
        options.batch_size = 200;
    }
    WithPool(const WithPool &) = delete;
    ~WithPool() { evenly_pool_destroy(pool); }
};

} // namespace

TEST_CASE_FIXTURE(WithPool, "the pool gives the bits of one thread") {
    CHECK(Fitted(table, options, nullptr, &parallel).save() == Fitted(table, options).save());
}

TEST_CASE_FIXTURE(WithPool, "the pool selects the rows of one thread") {
    Selector selector(banana(1500, 30));
    selector.fitting.threads = 3;
    CHECK(selector.choose(5, &parallel) == selector.choose(5));
}

TEST_CASE_FIXTURE(WithPool, "threads share one model and one pool") {
    Fitted fitted(table, options);
    const evenly_matrix rows = table.matrix();
    std::vector<Values> results(4, Values(table.rows));
    std::vector<std::thread> threads;
    threads.reserve(results.size());
    for (Values &out : results)
        threads.emplace_back([&, scratch = fitted.scratch(3)] {
            for (int round = 0; round < 10; ++round)
                evenly_model_weigh(fitted.handle, &rows, table.label_data(), &parallel,
                                   scratch.data(), scratch.size, out.data(), nullptr, nullptr);
        });
    for (std::thread &thread : threads) thread.join();
    for (const Values &out : results) CHECK(out == fitted.weights());
}

#if defined(__unix__) || defined(__APPLE__)
TEST_CASE_FIXTURE(WithPool, "a child forked after use fits and scores as its parent does") {
    const Table wide = banana(300, 40); // so that BLAS has been at work too
    const Values expected = Fitted(wide, options, nullptr, &parallel).weights();
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        alarm(120); // a deadlock becomes a failure
        const bool same = Fitted(wide, options, nullptr, &parallel).weights() == expected;
        evenly_pool_destroy(pool);
        _exit(same ? 0 : 1);
    }
    int status = -1;
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK(status == 0);
}
#endif

TEST_CASE("the host still has its denormal numbers after a fit") {
    const Fitted fitted(banana(100), small_flow(1));
    const volatile float smallest_normal = FLT_MIN;
    const volatile float quarter = smallest_normal / 4;
    CHECK(quarter * 4 == FLT_MIN);
}
