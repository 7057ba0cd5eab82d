// The options of one job, set and described by name.
#pragma once

#include <array>

#include "options/option.hpp"

namespace evenly {

class JobOptions {
  public:
    static bool is_job(int32_t job) { return job >= EVENLY_JOB_FIT && job <= EVENLY_JOB_WEIGH; }

    // With the job's defaults.
    explicit JobOptions(int32_t job);
    JobOptions(const JobOptions &) = delete;
    JobOptions &operator=(const JobOptions &) = delete;

    // As evenly_options_set. `label_rule` is the default where no preset is named.
    [[nodiscard]] Status set(Span<const evenly_setting> settings, int32_t label_rule,
                             bool has_model, Error *error);

    int32_t count() const { return count_; }
    evenly_option_info describe(int32_t number) const;

    evenly_fit_options fit{};
    evenly_weight_options weights{};
    evenly_selection_options selection{};
    evenly_collector_options collector{};
    evenly_tune_options tune{};
    evenly_risk_options risk{};
    evenly_load_options load{};
    evenly_audit_options audit{};
    evenly_weighing_options weighing{};

  private:
    struct Entry {
        const Option *option;
        void *options;
    };

    template <class Options> void add(Options &options);
    const Entry *find(const char *name) const;
    void start_from(int32_t preset);
    [[nodiscard]] Status set_one(const evenly_setting &setting, Error *error);
    [[nodiscard]] Status choose_collector(Span<const evenly_setting> settings, bool has_model,
                                          Error *error);
    [[nodiscard]] Status check_weighing(Span<const evenly_setting> settings, Error *error) const;
    [[nodiscard]] Status unknown(const char *name, Error *error) const;

    int32_t job_;
    PresetOptions preset_{};
    std::array<Entry, 96> entries_{};
    int32_t count_ = 0;
};

} // namespace evenly
