#include <set>

#include "support/api.hpp"

using namespace testing;

namespace {

struct Job {
    evenly_fit_options fit = sized<evenly_fit_options>();
    evenly_weight_options weights = sized<evenly_weight_options>();
    evenly_collector_options collector = sized<evenly_collector_options>();
    evenly_tune_options tune = sized<evenly_tune_options>();
    Checked error;
    evenly_status status;

    Job(int32_t job, const std::vector<evenly_setting> &settings,
        const evenly_model *model = nullptr) {
        const evenly_job_options out = {sizeof out, job,   model,   &fit,    &weights, nullptr,
                                        &collector, &tune, nullptr, nullptr, nullptr,  nullptr};
        status = evenly_options_set(settings.data(), static_cast<int64_t>(settings.size()), &out,
                                    &error);
    }
};

} // namespace

TEST_CASE("options are set by any spelling of their names, over the preset wherever it stands") {
    const Job job(EVENLY_JOB_FIT, {{"--held-out", "0.25"},
                                   {"layers", "3"},
                                   {"reduce", "umap:5"},
                                   {"seed", "18446744073709551615"},
                                   {"ess", "5e-1"},
                                   {"scaling", "max_norm"},
                                   {"preset", "paper"}});
    REQUIRE(job.status == EVENLY_OK);
    CHECK(job.fit.held_out_fraction == 0.25);
    CHECK(job.fit.layers == 3);
    CHECK(job.fit.hidden == 256);
    CHECK(job.fit.reducer == EVENLY_REDUCE_UMAP);
    CHECK(job.fit.dimensions == 5);
    CHECK(job.fit.seed == UINT64_MAX);
    CHECK(job.fit.scaling == EVENLY_SCALE_MAX_NORM);
    CHECK(job.weights.ess_fraction == 0.5);
    CHECK(job.weights.tau == EVENLY_TAU_AUTO);
}

TEST_CASE("each job has its own defaults, and its own struct takes a shared name") {
    CHECK(Job(EVENLY_JOB_SELECT, {}).fit.sample_rows == 10000);
    const Job collect(EVENLY_JOB_COLLECT, {{"sample_rows", "300"}, {"repeat_distance", "none"}});
    CHECK(collect.collector.sample_rows == 300);
    CHECK(collect.collector.repeat_distance == -1);
    CHECK(Job(EVENLY_JOB_TUNE, {{"scaling", "robust"}}).tune.one_scaling == 1);

    const Job ratio(EVENLY_JOB_FIT, {{"label_rule", "ratio"}});
    const Fitted model(banana(100, 2, 2), small_flow(1), &ratio.weights);
    CHECK(Job(EVENLY_JOB_CALIBRATE, {}, model.handle).weights.label_rule == EVENLY_LABELS_RATIO);
    CHECK(Job(EVENLY_JOB_CALIBRATE, {{"preset", "default"}}, model.handle).weights.label_rule ==
          EVENLY_LABELS_BALANCED);
}

TEST_CASE("a bad setting is refused under the name that it was given") {
    const auto says = [](const std::vector<evenly_setting> &settings, const char *words) {
        const Job job(EVENLY_JOB_FIT, settings);
        return job.status != EVENLY_OK && job.error.says(words);
    };
    CHECK(says({{"--folds", "65"}}, "--folds is 65; it must be a whole number from 2 up to"));
    CHECK(says({{"layers", "2.5"}}, "layers is \"2.5\""));
    CHECK(says({{"tau", "nan"}}, "tau is \"nan\""));
    CHECK(says({{"tau", "0,5"}}, "tau is \"0,5\""));
    CHECK(says({{"seed", "-1"}}, "2^64"));
    CHECK(says({{"seed", "18446744073709551616"}}, "2^64"));
    CHECK(says({{"reduce", "pca:0"}}, "K in reduce pca:K"));
    CHECK(says({{"reduce", "none:2"}}, "auto, none, pca, pca:K"));
    CHECK(says({{"tau", "1"}, {"ess", "0.5"}}, "not both"));
    CHECK(says({{"max_epoch", "1"}}, "did you mean max_epochs?"));
    CHECK(says({{"rate", "1"}}, "unknown option rate"));
}

TEST_CASE("every option that a job lists takes its own default back, and has one name") {
    for (int32_t job = EVENLY_JOB_FIT; job <= EVENLY_JOB_WEIGH; ++job) {
        std::set<std::string> names;
        REQUIRE(evenly_option_count(job) > 0);
        for (int32_t number = 0; number < evenly_option_count(job); ++number) {
            auto info = sized<evenly_option_info>();
            REQUIRE(evenly_option_describe(job, number, &info, nullptr) == EVENLY_OK);
            CHECK(names.insert(info.short_name).second);
            if (std::string(info.initial) == "by method") continue;
            std::vector<evenly_setting> settings = {{info.name, info.initial}};
            if (job == EVENLY_JOB_WEIGH && std::strncmp(info.name, "probe_", 6) == 0)
                settings.push_back({"method", "shortcut"});
            const Job set(job, settings);
            set.error(set.status);
            CHECK(set.fit.learning_rate_decay == 0.5);
        }
    }
    CHECK(evenly_option_count(-1) == 0);
}
