// The flags that the library's table of options gives, and those of a command that may fit.
#pragma once

#include "job.hpp"

namespace evenly::cli {

extern const Flag model_flag, save_model_flag;

// A flag for each option of an EVENLY_JOB_* that has one of these EVENLY_TOPIC_*.
FlagGroup option_flags(const std::string &title, int32_t job, int32_t topics);
Flag precision_flag();
// The word for a value of the option that has this name.
std::string word_for(const std::string &option, int32_t value, int32_t job = EVENLY_JOB_SELECT);

// The groups of a command that reads DATA and may fit: its own flags first, then the shared ones,
// with the job's options apart from those of the topics `without`.
std::vector<FlagGroup> with_shared_flags(std::vector<Flag> own, int32_t job, int32_t without = 0);

// The job's options, with the flags of these topics laid over them.
JobOptions options_for(const Job &job, int32_t kind, const Model *model = nullptr,
                       int32_t topics = -1);

bool has_topic(const Arguments &arguments, int32_t topics);
// Fails on a flag of these topics. `when` is as for Arguments::refuse.
void refuse_topic(const Arguments &arguments, int32_t topics, std::string_view when);
constexpr int32_t fitting_topics = EVENLY_TOPIC_DENSITY | EVENLY_TOPIC_FOLDS;

} // namespace evenly::cli
